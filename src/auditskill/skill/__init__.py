"""From bytes on disk to a Skill, and from its files to the texts that the audit reads."""
