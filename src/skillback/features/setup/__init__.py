"""Connecting skillback to hosts, checking on it, and erasing what it has kept."""
