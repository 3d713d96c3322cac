"""Findings that the user's own agent hands in."""
