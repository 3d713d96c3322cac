"""The only code that sends anything."""
