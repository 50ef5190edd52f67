"""Reports, written out. Each format takes results as they come and yields text."""
