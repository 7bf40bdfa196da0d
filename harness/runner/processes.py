"""What a run starts, such as a simulator, ends when the run or the command is stopped."""

import os
import re
import signal
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

HAS_GROUPS = hasattr(os, "killpg")  # Windows has none
MOST_MEMORY = 2e9


def end_children() -> None:
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()


def peak_memory() -> int:
    """Give the most bytes that this process has held so far, or 0 where that is unknown."""
    with suppress(OSError):  # unlike getrusage, this leaves out the peak of the parent
        status = Path("/proc/self/status").read_bytes()
        return 1024 * sum(map(int, re.findall(rb"VmHWM:\s*(\d+)", status)))
    return 0


def forget_peak() -> None:
    with suppress(OSError):
        Path("/proc/self/clear_refs").write_bytes(b"5")


def room_for_each(workers: int) -> float:
    """Give the bytes that a run may add to its worker on a range that nobody asked for."""
    return min(MOST_MEMORY, psutil.virtual_memory().available / 2 / workers)


def end_group(leader: psutil.Process) -> None:
    """A process group also holds the children of a worker that has crashed."""
    is_number_reused = psutil.pid_exists(leader.pid) and not leader.is_running()
    if HAS_GROUPS and not is_number_reused:
        with suppress(OSError):
            os.killpg(leader.pid, signal.SIGKILL)


def live_and_die_with(parent: int) -> None:
    """Make this worker end with its command, which cannot stop it if it is killed."""
    if HAS_GROUPS:
        os.setpgrp()
    threading.Thread(target=_end_after, args=(parent,), daemon=True).start()


def _end_after(parent: int) -> None:
    with suppress(psutil.Error):
        watched = psutil.Process(parent)
        while watched.is_running() and watched.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    end_children()
    end_group(psutil.Process())
    os._exit(1)
