"""The built-in claims: the only place where a built-in algorithm meets its bound."""
