"""The HTTP service: an API for agents, and pages for people."""
