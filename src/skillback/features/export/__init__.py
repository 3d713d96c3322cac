"""Value-free uses and findings, for other tools."""
