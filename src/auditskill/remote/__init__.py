"""Skills that live elsewhere: fetching them, probing their endpoints, and choosing among them."""
