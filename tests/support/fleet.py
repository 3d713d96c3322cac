"""A project with a fleet config, and its ledger driven through the CLI."""

import shutil

from support.home import DATA, jsonl_rows

EXISTING = DATA / "ledger" / "existing"
CONFIG = {
    "agents": {"governance": ["cro", "ciso", "ceo"], "core": ["owner", "architect"]},
    "pathways": {
        "declared": {
            "feedback": ["api-dev -> architect"],
            "escalation": ["* -> owner"],
            "governance": ["architect -> ciso"],
        }
    },
}
REGISTER = "# Findings\n\n## Active Findings\n\n(none yet)\n\n## Resolved Findings\n\n(none yet)\n"
_BASE = {"subject": "a", "domain": "quality", "description": "Did it", "evidence": "PR 1"}
_DEFAULTS = {
    "kudo": {**_BASE, "issuer": "cro"},
    "reprimand": {**_BASE, "issuer": "cro", "severity": "low"},
    "recommend": {**_BASE, "issuer": "api-dev", "type": "kudo"},
}


def arguments(command, *rest, **flags):
    """A command line, with a default for each flag that a write needs."""
    flags = {**_DEFAULTS.get(command, {}), **flags}
    return ["ledger", command, *rest, *(x for k, v in flags.items() for x in (f"--{k}", v))]


class Fleet:
    def __init__(self, home):
        self.home = home
        self.root = home.project
        self.config = self.root / "fleet-config.json"
        self.ledger = self.root / ".claude/rewards/ledger.md"
        self.checksum = self.root / ".claude/rewards/ledger-checksum.sha256"
        self.register = self.root / ".claude/findings/register.md"
        self.metrics = self.root / ".claude/metrics/events.jsonl"
        self.configure()

    def configure(self, **more):
        self.write(self.config, {**CONFIG, **more})

    def write(self, path, content):
        self.home.write(path, content)

    def copy_existing(self):
        shutil.copytree(EXISTING, self.root, dirs_exist_ok=True)

    def edit(self, old, new):
        assert old in self.text
        self.write(self.ledger, self.text.replace(old, new))

    def run(self, command, *rest, env=None, **flags):
        return self.home.run(*arguments(command, *rest, **flags), env=env)

    def ok(self, command, *rest, **flags):
        result = self.run(command, *rest, **flags)
        assert result.code == 0, result.err
        return result.out.strip()

    def refused(self, command, *rest, **flags):
        """The error of a command that must exit 1, print nothing and write nothing."""
        before = self.files()
        result = self.run(command, *rest, **flags)
        assert (result.code, result.out, self.files()) == (1, "", before)
        return result.err

    def score(self, subject):
        return " ".join(line.partition("=")[2] for line in self.ok("score", subject).splitlines())

    def entries(self, **filters):
        return self.run("list", "--json", **filters).json["entries"]

    def ids(self, **filters):
        return [entry["id"] for entry in self.entries(**filters)]

    def files(self):
        return {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}

    @property
    def text(self):
        return self.ledger.read_text("utf-8")

    @property
    def events(self):
        return jsonl_rows(self.metrics)
