"""The MCP server. It needs the extra `mcp`."""
