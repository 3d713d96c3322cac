"""GitHub Copilot CLI."""

FOLDER = ("COPILOT_HOME", ".copilot")  # for `Home.folder`
