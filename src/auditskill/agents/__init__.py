"""Working with the agents on this machine: what they have installed, their hooks, and an MCP server for them."""
