"""A project with a few skills, and its learning folder."""

import json
import subprocess
from datetime import UTC, datetime, timedelta

from support.home import jsonl_rows
from support.programs import need

SKILLS = {
    "deploy": "Deploy the shop to staging or production, and roll a release back.",
    "db-migrate": "Create and apply database migrations for the Postgres schema.",
    "pdf-forms": "Fill in PDF forms and extract tables from PDF files.",
    "terraform-review": "Review a Terraform plan for risky infrastructure changes.",
    "changelog": "Write the changelog and release notes from merged pull requests.",
}
DEPLOY, MIGRATE = "deploy the shop to staging", "apply the database migrations"
PROJECT_SKILLS = "shop/.claude/skills"


def add_skills(home, under=PROJECT_SKILLS, names=SKILLS):
    return {name: home.skill(name, under=under, description=SKILLS[name]) for name in names}


def library(home):
    add_skills(home, "library")
    return home.path / "library"


def learning(home, name):
    return home.project / ".claude" / "learning" / name


def state(home, name):
    return json.loads(learning(home, name).read_bytes())


def rows(home, name):
    return jsonl_rows(learning(home, name))


def put(home, name, content):
    if isinstance(content, list):
        content = "".join(json.dumps(row) + "\n" for row in content)
    return home.write(learning(home, name), content)


def ago(**span):
    return (datetime.now(UTC) - timedelta(**span)).isoformat()


def git(home, *arguments):
    command = [need("git"), "-c", "user.name=Dev", "-c", "user.email=dev@example.com", *arguments]
    return subprocess.run(
        command, cwd=home.project, check=True, capture_output=True
    ).stdout.decode()


def fake_token():
    return "ghp_" + "Zq8xL2mVt7Rk4Wn9Bc3Yd6Hf1Js5Pa0Ue2Gi"


def stored_bytes(home):
    files = [*learning(home, "").rglob("*"), *home.state.rglob("*")]
    return b"".join(path.read_bytes() for path in files if path.is_file())
