"""From a transcript's events to uses and episodes. Nothing here gives a verdict."""
