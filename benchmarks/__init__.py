"""The asv suite. Each `setup` runs the code once, so that no timing includes compilation."""
