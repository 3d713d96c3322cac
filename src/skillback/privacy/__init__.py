"""Scrubbing, and the strict wording that alone may leave the machine."""
