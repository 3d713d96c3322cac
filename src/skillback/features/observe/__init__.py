"""Skill health from the logs that skills write, and an event when it changes."""
