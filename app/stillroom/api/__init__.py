"""The local HTTP API, and the MCP server for other assistants."""

USUAL_PORT = 8742
