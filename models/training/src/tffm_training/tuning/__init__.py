"""Fits a traced graph to the runtimes, with the same weights and the same function."""
