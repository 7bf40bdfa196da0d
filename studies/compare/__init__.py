"""ratecheck beside its peers: both sides of each ratio do the same work, in the same run."""
