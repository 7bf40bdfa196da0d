"""Algorithms that minimise a noisy function on a box."""
