"""Pages, tables and figures, drawn from stored results alone."""
