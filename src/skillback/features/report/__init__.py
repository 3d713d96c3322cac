"""What needs fixing, and one skill in depth."""
