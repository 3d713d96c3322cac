"""Telling a skill's author what broke, and leaking nothing."""
