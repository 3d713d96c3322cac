"""Real processes: many at once, and killed at each step of a write."""

import json
import shutil
import subprocess
import sys

from support.fleet import REGISTER, arguments
from support.home import DATA

WRITER = """
import json, sys
from skillback.cli.main import run
commands = json.load(sys.stdin)
sys.exit(max(run(command) for command in commands))
"""
# Dies, with no clean-up, just before its Nth change to the project.
KILLED = """
import os, sys
from skillback.cli.main import run
left, root = int(sys.argv[1]), os.getcwd()
def die(event, details):
    global left
    writes = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)
    if (writes or event in ("os.rename", "os.remove")) and str(details[0]).startswith(root):
        left -= 1
        if left < 0:
            os._exit(9)
sys.addaudithook(die)
sys.exit(run(sys.argv[2:]))
"""


def test_eight_writers_lose_nothing_and_repeat_no_id(fleet):
    fleet.write(fleet.register, REGISTER)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    writers = [subprocess.Popen([sys.executable, "-c", WRITER], **pipes) for _ in range(8)]
    sent = {}
    for number, writer in enumerate(writers):
        commands = []
        for step in range(25):
            command, text = ("kudo", "reprimand", "recommend")[step % 3], f"{number}.{step}"
            sent[text] = f"agent-{(number + step) % 4}"
            commands.append(arguments(command, subject=sent[text], description=text, item="1"))
        writer.stdin.write(json.dumps(commands).encode())
    for writer in writers:
        writer.stdin.close()
    printed = []
    for writer in writers:
        with writer:
            printed += [line.partition("=")[2] for line in writer.stdout.read().decode().split()]
            assert b"warning" not in writer.stderr.read()
        assert writer.returncode == 0

    entries = [entry for entry in fleet.entries() if entry["type"] != "tension"]
    assert len(set(printed)) == 200
    assert sorted(entry["id"] for entry in entries) == sorted(printed)
    assert {entry["description"]: entry["subject"] for entry in entries} == sent
    tensions = len(fleet.ids(type="tension"))
    assert fleet.register.read_text().count("### ") == tensions > 100
    assert len(fleet.events) == 200 + tensions
    assert fleet.run("verify").code == 0


def test_a_write_killed_at_any_step_is_completed_or_discarded(fleet):
    fleet.write(fleet.register, REGISTER)
    fleet.ok("kudo", item="1")
    start, outcomes = fleet.files(), []
    for step in range(50):
        shutil.rmtree(fleet.root / ".claude")
        for path, data in start.items():
            fleet.write(path, data)
        command = [sys.executable, "-c", KILLED, str(step), *arguments("reprimand", item="1")]
        code = subprocess.run(command, capture_output=True).returncode
        if code == 0:
            break
        assert code == 9
        happened = fleet.ledger.read_bytes() != start[fleet.ledger]
        outcomes.append(happened)
        assert fleet.run("verify").code == 0
        assert fleet.ids() == (["K-001", "R-001", "T-001"] if happened else ["K-001"])
        assert fleet.register.read_text().count("### ") == happened
        assert len(fleet.events) == 1 + 2 * happened
        assert fleet.ok("reprimand") == f"reward_id=R-00{1 + happened}"
        assert fleet.files().keys() == start.keys()
    assert code == 0 and outcomes.count(False) >= 4 and outcomes.count(True) >= 5


def test_a_stored_journal_is_completed_by_the_next_write(fleet):
    fleet.copy_existing()
    journal = fleet.ledger.with_name(".ledger.md.journal")
    shutil.copy(DATA / "formats" / "ledger-journal-1.json", journal)
    assert "now complete" in fleet.run("kudo").err
    assert [event["event"] for event in fleet.events[-2:]] == ["tension-detected", "reward-issued"]
    assert "tension on item 8" in fleet.register.read_text("utf-8")
    assert not journal.exists()


def test_a_damaged_journal_is_dropped_and_a_newer_one_is_kept(fleet):
    fleet.ok("kudo")
    journal = fleet.ledger.with_name(".ledger.md.journal")
    fleet.write(journal, {"version": 2})
    assert "newer skillback" in fleet.refused("kudo")
    fleet.write(journal, "{")
    assert "was discarded" in fleet.run("kudo").err
    assert fleet.ids() == ["K-001", "K-002"]
