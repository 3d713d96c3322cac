"""A model on loopback that makes the given tool calls in turn, in four vendors' protocols."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

DONE = "Done."


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls = []  # each a name and its arguments
        self.requests = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def next_call(self, request):
        """A request that offers no tools asks for a title or the like, and gets plain text."""
        self.requests.append(request)
        inputs = request.get("input", [])
        has_tools = request.get("tools") or any(item.get("tools") for item in inputs)
        return self.calls.pop(0) if has_tools and self.calls else None


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self._send(404, "application/json", "{}")

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "count" in self.path.lower():
            return self._send(200, "application/json", '{"input_tokens": 1, "totalTokens": 1}')
        protocol = next(events for part, events in _PROTOCOLS.items() if part in self.path)
        events = list(protocol(self.server.next_call(request), request))
        if ":generateContent" in self.path:
            return self._send(200, "application/json", json.dumps(events[0]))
        stream = "".join(
            (f"event: {event['type']}\n" if "type" in event else "")
            + f"data: {json.dumps(event)}\n\n"
            for event in events
        )
        ending = "data: [DONE]\n\n" if protocol is _chat else ""
        return self._send(200, "text/event-stream", stream + ending)

    def _send(self, status, kind, text):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())


def _id(prefix):
    return prefix + uuid4().hex[:24]


def _anthropic(call, request):
    usage = {"input_tokens": 100, "output_tokens": 10}
    message = {"id": _id("msg_"), "type": "message", "role": "assistant", "content": []}
    yield {
        "type": "message_start",
        "message": message | {"model": request["model"], "usage": usage},
    }
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": DONE}
    if call:
        block = {"type": "tool_use", "id": _id("toolu_"), "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    yield {"type": "message_delta", "delta": stop, "usage": usage}
    yield {"type": "message_stop"}


def _responses(call, _request):
    text = [{"type": "output_text", "text": DONE}]
    item = {"type": "message", "id": _id("msg_"), "role": "assistant", "content": text}
    if call:
        item = {"type": "function_call", "id": _id("fc_"), "call_id": _id("call_")}
        item |= {"name": call[0], "arguments": json.dumps(call[1])}
    usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
    response = {"id": _id("resp_")}
    yield {"type": "response.created", "response": response}
    yield {"type": "response.output_item.done", "output_index": 0, "item": item}
    yield {"type": "response.completed", "response": response | {"usage": usage}}


def _chat(call, request):
    delta = {"role": "assistant", "content": DONE}
    if call:
        function = {"name": call[0], "arguments": json.dumps(call[1])}
        tool_call = {"index": 0, "id": _id("call_"), "type": "function", "function": function}
        delta = {"role": "assistant", "tool_calls": [tool_call]}
    choice = {"index": 0, "delta": delta, "finish_reason": "tool_calls" if call else "stop"}
    yield {"id": _id("chat-"), "model": request["model"], "choices": [choice]}


def _gemini(call, _request):
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": DONE}
    content = {"role": "model", "parts": [part]}
    yield {
        "responseId": _id(""),
        "candidates": [{"index": 0, "finishReason": "STOP", "content": content}],
        "usageMetadata": {"promptTokenCount": 100, "candidatesTokenCount": 10},
    }


_PROTOCOLS = {
    "/messages": _anthropic,
    "/responses": _responses,
    "/chat/completions": _chat,
    "enerateContent": _gemini,
}
