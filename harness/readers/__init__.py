"""From users' tables and peers' logs to runs."""
