"""Codex CLI."""

FOLDER = ("CODEX_HOME", ".codex")  # for `Home.folder`
