"""An installed plugin whose skill gives a flag that its script no longer has."""

REPO = "acme/quality"
ROOT = ".claude/plugins/cache/acme/quality/1.2.0"
LINE = "Run `python3 scripts/lint.py --fix-all --format json`."
SCRIPT = "import argparse  # flags: --write, --format json|table\n"


def install(home, name="lint-fix", body=LINE, *, repo=REPO):
    """Returns the skill's file."""
    manifest = {"name": "quality", "version": "1.2.0"}
    links = {"repository": f"https://github.com/{repo}"} if repo else {}
    home.write(f"{ROOT}/.claude-plugin/plugin.json", manifest | links)
    installed = {"scope": "user", "installPath": str(home.path / ROOT), "version": "1.2.0"}
    record = {"version": 2, "plugins": {"quality@acme": [installed]}}
    home.write(".claude/plugins/installed_plugins.json", record)
    home.write(f"{ROOT}/skills/{name}/scripts/lint.py", SCRIPT)
    return home.skill(name, body, under=f"{ROOT}/skills", description="Fixes lint errors.")


def stumble(home, file, worked="--write --format json", session=None):
    """A saved session in which the skill's line fails and another form works."""
    session = (session or home.claude()).prompt("tidy up the checkout page").load(file)
    error = "lint.py: error: unrecognized arguments: --fix-all"
    session.shell("python3 scripts/lint.py --fix-all --format json", error, exit=2)
    return session.shell(f"python3 scripts/lint.py {worked}", "3 fixed").say("Done.").save()
