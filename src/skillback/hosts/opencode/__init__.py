"""OpenCode."""

# For `Home.folder`. Each holds a folder `opencode`.
DATA = ("XDG_DATA_HOME", ".local", "share")
CONFIG = ("XDG_CONFIG_HOME", ".config")
