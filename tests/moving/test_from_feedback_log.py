"""A project that `ops/feedback-log.sh` wrote, with the guide's wrapper in the script's place."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support.fleet import Fleet, arguments

GUIDE = Path(__file__).parents[2] / "docs" / "moving.md"


@pytest.mark.skipif(os.name != "posix", reason="needs sh")
def test_the_wrapper_carries_on_the_ledger_and_rewrites_nothing(home):
    (fleet := Fleet(home)).copy_existing()
    lines, events = fleet.text.splitlines(), fleet.metrics.read_bytes()
    text = re.search(r"#!/bin/sh\n.*\n", GUIDE.read_text("utf-8"))[0]
    wrapper = home.write("shop/ops/feedback-log.sh", text)
    program = home.write("bin/skillback", f'#!/bin/sh\nexec "{sys.executable}" -m skillback "$@"\n')
    for path in (wrapper, program):
        path.chmod(0o755)
    env = {**os.environ, "PATH": f"{program.parent}:{os.environ['PATH']}", "AGENT_NAME": "cro"}

    def script(*given):
        done = subprocess.run([wrapper, *given], cwd=home.path, env=env, capture_output=True)
        return done.returncode, done.stdout.decode()

    assert script("score", "api-dev")[1].startswith("net=1.7\nkudos=2.4\n")
    assert script(*arguments("kudo", subject="api-dev")[1:]) == (0, "reward_id=K-014\n")
    assert script(*arguments("kudo", issuer="api-dev")[1:]) == (1, "")
    assert script("score", "api-dev")[1].startswith("net=2.7\nkudos=3.4\n")
    assert "the checksum matches, 15 problems" in script("verify")[1]

    now = iter(fleet.text.splitlines())
    assert all(line in now for line in lines)  # each is still there, in its order
    assert fleet.metrics.read_bytes().startswith(events) and fleet.events[-1]["agent"] == "cro"
