"""One adapter a host. Nothing outside this package knows a host's field names."""
