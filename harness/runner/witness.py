"""A run made in a copy of the calling process, which shows whether the workers compute the same."""

import multiprocessing
import os
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

import psutil
from threadpoolctl import threadpool_limits

from .pool import become_worker
from .processes import end_group


def in_copy(task: Callable[[], Any], seconds: float) -> Any:
    """Give what the task returns; or None if it fails, takes longer, or no copy can be made.

    Some libraries hang in a forked process, which is why the workers are not made this way.
    """
    if sys.platform != "linux":
        return None
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    copy = context.Process(target=_report, args=(task, sender, os.getpid()))
    with receiver, sender, warnings.catch_warnings(action="ignore"):
        copy.start()
        sender.close()
        process = psutil.Process(copy.pid)
        try:
            with suppress(EOFError):
                return receiver.recv() if receiver.poll(seconds) else None
        finally:
            copy.kill()
            end_group(process)
            copy.join()
    return None


def _report(task: Callable[[], Any], sender: Connection, parent: int) -> None:
    with suppress(BaseException), open(os.devnull, "w") as silence:
        become_worker(parent, sys.dont_write_bytecode)
        sys.stdout = sys.stderr = silence  # the workers have already printed it all
        for stream in (1, 2):
            os.dup2(silence.fileno(), stream)
        with threadpool_limits(1):
            sender.send(task())
    os._exit(0)
