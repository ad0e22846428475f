"""Makes a traced graph faster, with the same weights and the same function."""
