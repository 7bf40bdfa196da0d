"""Algorithms that choose among finitely many arms."""
