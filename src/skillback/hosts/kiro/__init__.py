"""Kiro, from its documentation and from what users have published."""
