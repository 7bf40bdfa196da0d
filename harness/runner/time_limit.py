"""Ending a run that takes too long."""

import faulthandler
import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, cast

from .processes import end_children

LONGEST = 1e8  # seconds; timers overflow not far beyond
GRACE = 5.0  # seconds more for code that never returns to Python, before its process is ended
COMPILING = 120.0  # seconds of numba's work that a run is not charged for
_HAS_ALARM = hasattr(signal, "SIGALRM")


class TimeLimitReached(BaseException):
    """Not an Exception, which the run might catch."""


class _Clock:
    """It stands still while numba compiles, which only a worker's first run has to wait for.

    Compiling also holds signals back for longer than GRACE, and a worker that was ended for that
    would never fill the cache.
    """

    def __init__(self, seconds: float, silence: IO[str]) -> None:
        self.deadline = time.monotonic() + seconds
        self._silence, self._allowance = silence, COMPILING
        self._starts: list[float] = []  # compilations nest

    def ring_at(self, moment: float) -> None:
        left = moment - time.monotonic()
        faulthandler.dump_traceback_later(max(left + GRACE, 1e-6), exit=True, file=self._silence)
        if _HAS_ALARM:
            signal.setitimer(signal.ITIMER_REAL, max(left, 1e-6))

    def notify(self, event: Any) -> None:
        """numba calls this. The class is only registered as its listener, to import it late."""
        if event.is_start:
            self._on_start()
        else:
            self._on_end()

    def _on_start(self) -> None:
        if not self._starts:
            self.ring_at(self.deadline + self._allowance)
        self._starts.append(time.monotonic())

    def _on_end(self) -> None:
        if len(self._starts) == 1:
            excused = min(time.monotonic() - self._starts[0], self._allowance)
            self._allowance -= excused
            self.deadline += excused
            self.ring_at(self.deadline)
        del self._starts[-1:]


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Limit a run in a worker's main thread.

    One that ends late fails, even if it could not be stopped.
    """
    if seconds is None or seconds > LONGEST:
        yield
        return
    from numba.core import event  # which a function without a time limit need not wait for

    event.Listener.register(_Clock)
    reached = TimeLimitReached(f"it passed its time limit of {seconds:g} s")

    def expire(*_: Any) -> None:
        end_children()
        raise reached

    if _HAS_ALARM:
        signal.signal(signal.SIGALRM, expire)
    with open(os.devnull, "w") as silence:
        clock = _Clock(seconds, silence)
        try:
            with event.install_listener("numba:compiler_lock", cast(Any, clock)):
                clock.ring_at(clock.deadline)
                yield
        finally:
            if _HAS_ALARM:
                signal.setitimer(signal.ITIMER_REAL, 0)
            faulthandler.cancel_dump_traceback_later()
    if time.monotonic() > clock.deadline:
        raise reached
