"""Tools from other systems: MCP servers, A2A agents and HTTP endpoints."""
