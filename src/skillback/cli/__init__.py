"""The command line: one module a command, each parsing flags, calling a feature and rendering."""
