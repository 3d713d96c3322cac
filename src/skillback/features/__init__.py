"""One capability a package. Features return data, and never print or prompt."""
