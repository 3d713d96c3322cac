"""A project with agent logs, and the files that `observe` leaves in it."""

import json
import shutil
from datetime import UTC, datetime, timedelta

from support.home import DATA, jsonl_rows

NOW = "2026-03-31T12:00:00Z"
BUS = "grimoires/loa/a2a/events/observer.state_transition.events.jsonl"
FLAT = "grimoires/shared/feedback/events"
REPORTS = "grimoires/observer/agent-feedback"
EXPECTED = json.loads((DATA / "observe/expected.json").read_text("utf-8"))


class LoggedProject:
    def __init__(self, home):
        self.home = home
        self.path = home.project
        self._clock = datetime(2026, 3, 20, tzinfo=UTC)

    def with_sample(self):
        shutil.copytree(DATA / "observe/project", self.path, dirs_exist_ok=True)
        return self

    def write(self, relative, content):
        return self.home.write(self.path / relative, content)

    def log(self, skill="deploy", status="success", times=1, **fields):
        """Add records an hour apart, to the pack `shop`."""
        path = self.path / "grimoires/shop/agent-logs/2026-03-20.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as file:
            for _ in range(times):
                self._clock += timedelta(hours=1)
                record = {"ts": self._clock.isoformat(), "skill": skill, "status": status}
                file.write(json.dumps(record | fields) + "\n")
        return self

    def observe(self, *arguments, now=NOW, **options):
        return self.home.run("observe", "--now", now, *arguments, **options)

    def skills(self, *arguments):
        return self.observe("--json", *arguments).json["skills"]

    def bus(self):
        return jsonl_rows(self.path / BUS)

    def flat(self):
        return [
            event for path in sorted((self.path / FLAT).glob("*")) for event in jsonl_rows(path)
        ]

    def report(self, name="report-latest.md"):
        return (self.path / REPORTS / name).read_text("utf-8")

    def files(self):
        return {path: path.is_file() and path.read_bytes() for path in self.path.rglob("*")}
