"""Findings in strict text, the only kind that may leave this machine."""
