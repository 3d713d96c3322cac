"""What runs inside a host's session."""
