"""Planning a few queries ahead: by tree search, and exactly."""
