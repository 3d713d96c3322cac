"""Kiro, from its documentation and from what users have published."""

FOLDER = ("KIRO_HOME", ".kiro")  # for `Home.folder`
