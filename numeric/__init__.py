"""Numbers on mpmath and numpy. Never imports `symbolic`, whose independent witness it is."""
