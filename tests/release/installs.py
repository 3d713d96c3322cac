"""Install the last commit in each way that a user may, outside the checkout, and use it.

    make test-release

A wheel, an sdist and a git URL, each with pip, pipx and uv. It needs git and a package index, so
it is no part of `make test`. Not for Windows.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
TOOLS = Path(sys.executable).parent
RECORDING = CHECKOUT / "tests/data/hosts/claude-code/home"


def run(*command, env=None, cwd=None, stdin="", code=0):
    words = list(map(str, command))
    done = subprocess.run(words, env=env, cwd=cwd, input=stdin, capture_output=True, text=True)
    if done.returncode != code:
        sys.exit(f"{shlex.join(words)} exited {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout + (done.stderr if code else "")


def build(work):
    clone = work / "clone"
    run("git", "clone", "--quiet", CHECKOUT, clone)
    # The wheel is built from the sdist, which shows that the sdist is whole.
    run(sys.executable, "-m", "build", "--outdir", work / "dist", clone, env=installers_env(work))
    (wheel,), (sdist,) = work.glob("dist/*.whl"), work.glob("dist/*.tar.gz")
    return {"wheel": wheel, "sdist": sdist, "git URL": f"git+file://localhost{clone}"}


def installers_env(folder):
    """The caller's settings for the package index, with every installer's folders in `folder`."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    return kept | {
        "PATH": f"{TOOLS}{os.pathsep}{os.environ['PATH']}",
        "PIPX_HOME": f"{folder}/pipx",
        "PIPX_BIN_DIR": f"{folder}/bin",
        "PIPX_MAN_DIR": f"{folder}/man",
        "PIPX_DEFAULT_BACKEND": "pip",
        "PIP_CACHE_DIR": f"{folder.parent}/pip-cache",
        "UV_CACHE_DIR": f"{folder.parent}/uv-cache",
        "UV_TOOL_DIR": f"{folder}/uv",
        "UV_TOOL_BIN_DIR": f"{folder}/bin",
        "UV_PYTHON": os.path.realpath(sys.executable),
        "HOME": f"{folder}/installer-home",
    }


def install(installer, source, folder):
    env = installers_env(folder)
    if installer == "pip":
        run(sys.executable, "-m", "venv", folder)
        run(folder / "bin/python", "-m", "pip", "install", source, env=env)
    else:
        run(*{"pipx": ["pipx"], "uv": ["uv", "tool"]}[installer], "install", source, env=env)
    return folder / "bin/skillback"


def use(program, home):
    shutil.copytree(RECORDING, home)
    env = {"HOME": str(home), "PATH": "/usr/bin:/bin"}

    def skillback(*arguments, **more):
        return run(program, *arguments, env=env, cwd=home, **more)

    assert "`db.sh migrate` is not a command" in skillback("--demo")
    skillback("dashboard", "--demo", "--no-open", "--out", "page.html")
    assert "db-migrate" in (home / "page.html").read_text(encoding="utf-8")

    skillback("install", "--yes")
    assert len(list(home.glob(".claude/skills/skillback*/SKILL.md"))) >= 1
    hooks = json.loads((home / ".claude/settings.json").read_text())["hooks"]
    (command,) = [hook["command"] for group in hooks["SessionEnd"] for hook in group["hooks"]]
    transcript = next(home.glob(".claude/projects/*/*.jsonl"))
    payload = {"session_id": transcript.stem, "transcript_path": str(transcript), "cwd": str(home)}
    payload |= {"hook_event_name": "SessionEnd", "reason": "other"}
    run("/bin/sh", "-c", command, env=env, cwd=home, stdin=json.dumps(payload))
    assert transcript.stem in (home / ".agents/lessons/queue.jsonl").read_text()
    deadline = time.monotonic() + 30
    while not list(home.rglob("index.db")):
        assert time.monotonic() < deadline, "the hook started no scan"
        time.sleep(0.1)

    findings = json.loads(skillback("report", "--since", "all", "--json"))["findings"]
    assert any(finding["replacement"] for finding in findings)
    skillback("doctor")
    skillback("uninstall", "--yes")
    return skillback


def add_an_extra(skillback, folder):
    """The command that a missing extra prints must work as it stands."""
    command = skillback("mcp", code=1).partition("Install it: ")[2].strip()
    run("/bin/sh", "-c", command, env=installers_env(folder))
    skillback("mcp")


def main():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        work = Path(scratch)
        for kind, source in build(work / "build").items():
            for installer in ("pip", "pipx", "uv"):
                folder = work / f"{installer}-{kind.split()[0]}"
                skillback = use(install(installer, source, folder), folder / "a home")
                add_an_extra(skillback, folder)
                print(f"ok  {kind} with {installer}", flush=True)


if __name__ == "__main__":
    main()
