"""Helpers that know nothing of skills: errors, time, files, locks and text."""
