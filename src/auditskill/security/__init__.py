"""Views become facts, and rules combine facts into findings."""
