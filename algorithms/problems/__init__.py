"""Built-in problems. Each owns its noise and knows its truth."""
