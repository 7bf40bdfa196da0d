"""Ending a run that takes too long."""

import faulthandler
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

GRACE = 5.0  # seconds more for code that never returns to Python, before its process is ended


class TimeLimitReached(BaseException):
    """Not an Exception, which the run might catch."""


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    if seconds is None:
        yield
        return

    def expire(*_: Any) -> None:
        raise TimeLimitReached(f"it passed its time limit of {seconds:g} s")

    has_alarm = hasattr(signal, "SIGALRM") and threading.current_thread() is threading.main_thread()
    with open(os.devnull, "w") as silence:
        faulthandler.dump_traceback_later(seconds + GRACE, exit=True, file=silence)
        if has_alarm:
            signal.signal(signal.SIGALRM, expire)
            signal.setitimer(signal.ITIMER_REAL, seconds)
        try:
            yield
        finally:
            if has_alarm:
                signal.setitimer(signal.ITIMER_REAL, 0)
            faulthandler.cancel_dump_traceback_later()
