"""Seeds and worker processes: from experiments to their runs."""
