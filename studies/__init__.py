"""Studies of ratecheck itself. Each runs with `python -m studies.NAME`, and writes a docs page."""
