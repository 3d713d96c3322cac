"""An OTLP receiver on loopback, which decodes with the official protobuf types."""

import gzip
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest

ACCEPTED = (200, "application/x-protobuf", b"")


class Collector(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answers = []  # each a status, a content type and a body; then it accepts
        self.requests, self.headers, self.paths = [], [], []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def records(self):
        """Each record with its scope."""
        for request in self.requests:
            for resource in request.resource_logs:
                for scoped in resource.scope_logs:
                    yield from ((scoped.scope, record) for record in scoped.log_records)


def attributes(message):
    return {
        pair.key: getattr(pair.value, pair.value.WhichOneof("value")) for pair in message.attributes
    }


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.headers["Content-Encoding"] == "gzip":
            body = gzip.decompress(body)
        self.server.requests.append(ExportLogsServiceRequest.FromString(body))
        self.server.headers.append(self.headers)
        self.server.paths.append(self.path)
        status, kind, answer = self.server.answers.pop(0) if self.server.answers else ACCEPTED
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)
