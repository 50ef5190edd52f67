"""What we know of the world: hosts, keys, sensitive places and packages."""
