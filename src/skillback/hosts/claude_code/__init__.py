"""Claude Code."""

FOLDER = ("CLAUDE_CONFIG_DIR", ".claude")  # for `Home.folder`
