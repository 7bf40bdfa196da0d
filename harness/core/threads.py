"""Threaded sums would make results depend on the machine, and the workers fill the cores anyway."""

ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA")}
ONE_THREAD["VECLIB_MAXIMUM_THREADS"] = "1"  # macOS
