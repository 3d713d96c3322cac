"""What hosts send to hooks: recorded from five programs; for Cursor and Kiro, as documented."""

import json

from support.home import DATA

RECORDED_HOSTS = ("claude-code", "codex", "gemini", "copilot", "opencode")


def recorded(host):
    lines = (DATA / "hooks" / f"{host}.jsonl").read_text(encoding="utf-8").splitlines()
    return {row["name"]: row["payload"] for row in map(json.loads, lines)}


def cursor(home, session="chat-1", **fields):
    return {
        "conversation_id": session,
        "generation_id": "g1",
        "cursor_version": "2.6.0",
        "workspace_roots": [str(home.project)],
        "user_email": "dev@example.com",
        "transcript_path": None,
        **fields,
    }


def kiro(home, session="sess_1", **fields):
    return {"hook_event_name": "any", "session_id": session, "cwd": str(home.project), **fields}


def queued(home):
    path = home.path / ".agents" / "lessons" / "queue.jsonl"
    lines = path.read_text(encoding="utf-8").split("\n") if path.exists() else []
    return [json.loads(line) for line in lines if line.strip()]
