"""Sample sessions, which go through the same pipeline as a user's own."""
