"""Small pure functions, each named for what it finds."""
