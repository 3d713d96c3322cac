"""Gemini CLI."""

HOME_VARIABLE = "GEMINI_CLI_HOME"  # it stands in for the whole home folder, not for `.gemini`
