"""The lessons loop."""
