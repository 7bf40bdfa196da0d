"""Worker processes, and keeping them for the next call while nothing they hold is out of date."""

import gc
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future
from concurrent.futures import ProcessPoolExecutor as ForkedPool
from contextlib import suppress
from multiprocessing.util import Finalize
from typing import Any, NamedTuple

import psutil
from joblib.externals.loky import ProcessPoolExecutor

from ..core.interrupts import ignoring_ctrl_c
from ..core.threads import ONE_THREAD
from .inputs import WATCHER
from .processes import end_group, forget_peak, live_and_die_with
from .settings import current_settings

IN_WORKER = "RATECHECK_IN_WORKER"  # in the environment, so that a worker's children have it too
IDLE_SECONDS = 300  # after which a worker ends, and gives its memory back
MOST_KEPT = 1e9  # bytes that a worker may hold and still be kept
_EVER_CHANGING = "PYTEST_CURRENT_TEST"


class StaleError(Exception):
    """Workers that were kept from an earlier call do not match this one."""


class Caller(NamedTuple):
    """What a worker must share with the call that it works for."""

    began: int  # which tells one call from the next
    folder: str
    settings: dict[str, Any]


def become_worker(parent: int, dont_write_bytecode: bool) -> None:
    os.environ[IN_WORKER] = "1"
    sys.addaudithook(WATCHER.listen)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.dont_write_bytecode = dont_write_bytecode
    gc.set_threshold(2000)  # the command's own is laxer
    live_and_die_with(parent)
    os.dup2(2, 1)  # what a run prints must stay out of the command's own output
    Finalize(None, os._exit, [0], exitpriority=0)  # a thread that a run left must not delay exit


_served: list[int] = []  # in a worker, the calls that it has worked for


def _in_worker(task: Callable[[], Any], importing: tuple[list[str], bool], caller: Caller) -> Any:
    # A worker that was forked early does not know how the user's code is imported.
    sys.path[:], sys.dont_write_bytecode = importing
    if caller.began not in _served:
        if _served and not _is_fit_for(caller):
            raise StaleError
        _served.append(caller.began)
        forget_peak()
    try:
        return task()
    finally:
        # Modules and compiled code outlive a task, and loky would walk through them every second.
        gc.collect()
        gc.freeze()


def _is_fit_for(caller: Caller) -> bool:
    is_set_alike = current_settings().items() <= caller.settings.items()
    return is_set_alike and os.getcwd() == caller.folder and WATCHER.resume()


def _surroundings(jobs: int) -> tuple[Any, ...]:
    """Give all that a worker takes over when it starts."""
    environment = {name: value for name, value in os.environ.items() if name != _EVER_CHANGING}
    return jobs, os.getpid(), environment, os.fstat(2).st_ino, sys.dont_write_bytecode


class Pool:
    def __init__(self, jobs: int, is_forked: bool = False) -> None:
        if IN_WORKER in os.environ:  # each would import the same file, and start more of its own
            raise ValueError(
                "a run cannot start worker processes of its own: move the call of measure_rate or "
                'run_rate out of it, and under `if __name__ == "__main__":` in the files it imports'
            )
        self.is_used, self._jobs, self._is_forked = False, jobs, is_forked
        self._surroundings, self._caller = _surroundings(jobs), self._present_caller()
        start = {"initializer": become_worker, "initargs": (os.getpid(), sys.dont_write_bytecode)}
        with ignoring_ctrl_c():  # which the workers inherit, so that only this process hears it
            # loky's pool would fork again later, to replace a worker whose memory has grown.
            self._executor: Any = (
                ForkedPool(jobs, multiprocessing.get_context("fork"), **start)
                if is_forked
                else ProcessPoolExecutor(jobs, env=ONE_THREAD, timeout=IDLE_SECONDS, **start)
            )
            others = set(psutil.Process().children())
            self._latest = self._executor.submit(int)  # processes start with the first task
            self._processes = set(psutil.Process().children()) - others

    @staticmethod
    def _present_caller() -> Caller:
        return Caller(time.time_ns(), os.getcwd(), current_settings())

    @classmethod
    def for_call(cls, jobs: int, may_be_used: bool) -> "Pool":
        """Give the pool that is waiting, if it suits, or else a new one."""
        with suppress(IndexError):
            pool = _waiting.pop()
            is_alike = pool._surroundings == _surroundings(jobs) and may_be_used
            if pool._jobs == jobs if pool._is_forked else is_alike and pool._is_at_rest:
                pool._caller = cls._present_caller()
                return pool
            if pool._surroundings[1] == os.getpid():
                pool.stop()
        return cls(jobs)

    def submit(self, task: Callable[[], Any]) -> Future[Any]:
        self._latest = self._executor.submit(
            _in_worker, task, (sys.path, sys.dont_write_bytecode), self._caller
        )
        return self._latest

    @property
    def _is_at_rest(self) -> bool:
        """Whether every worker is alive and small, and has left no process of its own behind."""
        with suppress(psutil.Error):
            sizes = [each.memory_info().rss for each in self._processes if not each.children()]
            return len(sizes) == len(self._processes) and 0 < min(sizes) <= max(sizes) < MOST_KEPT
        return False

    def keep(self) -> None:
        self.is_used = True
        if self._is_forked or _waiting or not self._is_at_rest:
            self.stop()
        else:
            _waiting.append(self)

    def stop(self) -> None:
        # loky prints a traceback if it is killed before its thread has queued every task.
        patience = time.monotonic() + 1
        while not (self._latest.running() or self._latest.done() or time.monotonic() > patience):
            time.sleep(0.001)
        if self._is_forked:
            for process in self._processes:
                with suppress(psutil.Error):
                    process.kill()
            self._executor.shutdown()
        else:
            self._executor.shutdown(kill_workers=True)
        for process in self._processes:
            end_group(process)


_waiting: list[Pool] = []


def fork_pool(jobs: int) -> None:
    """Start the next workers as copies of this process, which spares each a second of imports.

    It is for a command that has not imported the user's code yet, whose open files copies would
    share. Their tasks must suit plain pickle. Where forking is not safe, it does nothing.
    """
    if sys.platform == "linux" and psutil.Process().num_threads() == 1:
        sys.stdout.flush()
        gc.freeze()
        _waiting.append(Pool(jobs, is_forked=True))
