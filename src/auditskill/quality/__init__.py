"""How well a skill is written, and what it costs. None of this can block a skill that has the basics."""
