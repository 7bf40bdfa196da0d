"""For ratios, whose two sides must be timed in the same run."""

import time
import timeit


def cpu_seconds(work, repeat=3):
    """The best of a few timings: a shared machine only ever adds time."""
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=repeat))
