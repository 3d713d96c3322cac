"""One self-contained HTML page. Python gathers its data, and its own scripts draw it."""
