import hashlib
import stat

import pytest

from support.home import jsonl_rows

LOG = ".agents/observability/events.jsonl"
START = ("event", "--skill=drive", "--event=start")


def lines(home):
    return jsonl_rows(home.path / LOG)


def test_an_event_in_full(home):
    flags = "--event=outcome --status=Aborted --host=codex --session=s1 --value=2.0"
    more = "--reason=tests-failed --run-id=r1 --repo=shop --now=2026-03-31T14:00:00+02:00"
    result = home.run("event", "--skill=drive", *flags.split(), *more.split())
    assert (result.code, result.out, result.err) == (0, "", "")
    assert lines(home) == [
        {
            "schema_version": 1,
            "ts": "2026-03-31T12:00:00.000Z",
            "adapter": "codex-cli",
            "session_id": "s1",
            "skill": "drive",
            "event": "outcome",
            "status": "aborted",
            "value": 2,
            "reason": "tests-failed",
            "run_id": "r1",
            "repo_hash": hashlib.sha256(b"shop").hexdigest()[:12],
        }
    ]
    assert stat.S_IMODE((home.path / LOG).stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("flag", "named"),
    [
        ("--skill=", "--skill"),
        ("--skill=/home/jo/skills/x", "--skill"),
        ("--event=finish", "--event"),
        ("--event=outcome", "--status"),
        ("--status=failed", "--status"),
        ("--event=signal", "--name"),
        ("--value=nan", "--value"),
        ("--host=vim", "--host"),
        ("--prompt=hello", "--prompt"),
        ("--now=soon", "--now"),
    ],
)
def test_an_invalid_event_warns_and_exits_0(home, flag, named):
    result = home.run(*START, flag)
    assert result.code == 0
    assert "not written" in result.err
    assert named in result.err
    assert not (home.path / LOG).exists()


@pytest.mark.parametrize("text", ["the user was cross", "/home/jo/x", "ghp_" + "aB3dE6" * 6])
def test_free_text_and_secrets_stay_out(home, text):
    result = home.run(*START, "--reason", text)
    [line] = lines(home)
    assert "reason" not in line
    assert "--reason is left out" in result.err
    assert text not in result.err


def test_a_file_that_cannot_be_written_does_not_stop_the_skill(home):
    home.write(".agents/observability", "a file")
    result = home.run(*START)
    assert result.code == 0
    assert "cannot write" in result.err


def test_writers_at_once_lose_nothing(home):
    writers = [home.start(*START, f"--session=s{number}") for number in range(6)]
    assert [writer.communicate()[1] for writer in writers] == [b""] * 6
    assert len({line["session_id"] for line in lines(home)}) == 6
