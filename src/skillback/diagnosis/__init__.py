"""The one source of findings, their status and a skill's health."""
