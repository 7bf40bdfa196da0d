"""Curves in, verdict out. Nothing here knows an algorithm."""
