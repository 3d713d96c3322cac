"""Installed skills: where they are, what they say and where they came from."""
