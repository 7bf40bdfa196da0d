"""What one call costs, in seconds or in bytes."""

import gc
import time
import tracemalloc
from collections.abc import Callable

WAITING = 0.1  # a call that computes for less than this share of its time is waiting for something
# Below these, a reading comes from the probe, or from caches that a large setup has emptied.
LEAST_SECONDS, LEAST_BYTES = 3e-6, 64


def seconds_of(call: Callable[[], object]) -> float:
    """Give the processor's time, which a busy machine hardly changes, unless the call waits."""
    was_collecting = gc.isenabled()
    gc.disable()  # a collection costs as much as all the program's objects, and not as the input
    try:
        computed, started = time.process_time(), time.perf_counter()
        kept = call()  # freeing the result is no part of the call
        elapsed, computed = time.perf_counter() - started, time.process_time() - computed
        del kept
    finally:
        if was_collecting:
            gc.enable()
    return max(LEAST_SECONDS, min(elapsed, computed) if computed > WAITING * elapsed else elapsed)


def bytes_of(call: Callable[[], object]) -> float:
    """Give the most memory that it held at once. NumPy and numba report their arrays to Python."""
    was_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    try:
        tracemalloc.reset_peak()
        before, _ = tracemalloc.get_traced_memory()
        call()
        return max(LEAST_BYTES, tracemalloc.get_traced_memory()[1] - before)
    finally:
        if not was_tracing:
            tracemalloc.stop()
