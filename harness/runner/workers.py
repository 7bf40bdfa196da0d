"""Worker processes. Unlike threads, they run Python code in parallel, and Ctrl-C can kill them."""

import gc
import math
import multiprocessing
import os
import signal
import sys
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from concurrent.futures import ProcessPoolExecutor as ForkedPool
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

import psutil
from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor

from ..core.interrupts import ignoring_ctrl_c
from ..core.paths import without_folders
from ..core.threads import ONE_THREAD
from .inputs import WATCHER
from .processes import end_group, live_and_die_with

Output = TypeVar("Output")
Label = TypeVar("Label")
Task = Callable[[], Output]
Progress = Callable[[str, int, int], None]  # the stage, and how many of its tasks are done, of all

LONGEST_WAIT = 3600.0  # seconds; an endless one cannot be asked for
IN_WORKER = "RATECHECK_IN_WORKER"  # in the environment, so that a worker's children have it too
DIED = "the worker process died: it crashed, ran out of memory or hung past its time limit"


class DeathError(ValueError):
    """A worker died where that is a reason to give up, and not only a failed run."""


class FatalError(ValueError):
    """A fault in a run that the user must mend, so that the other runs need not go on."""

    def __init__(self, message: str, place: Mapping[str, float]) -> None:
        super().__init__(message)
        self.place = place  # the value of each axis


@dataclass(frozen=True)
class Failure:
    cause: str
    fatal_at: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, error: BaseException) -> "Failure":
        if isinstance(error, FatalError):
            return cls(str(error)[:2000], error.place)
        return cls(" ".join(without_folders(f"{type(error).__name__}: {error}").split())[:800])


def become_worker(parent: int, dont_write_bytecode: bool) -> None:
    os.environ[IN_WORKER] = "1"
    sys.addaudithook(WATCHER.listen)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.dont_write_bytecode = dont_write_bytecode
    gc.set_threshold(2000)  # the command's own is laxer
    live_and_die_with(parent)
    os.dup2(2, 1)  # what a run prints must stay out of the command's own output


def _guarded(task: Callable[[], Output]) -> Output | Failure:
    try:
        return task()
    except (Exception, SystemExit) as error:
        return Failure.of(error)


def _in_worker(task: Callable[[], Output], paths: list[str]) -> Output | Failure:
    sys.path[:] = paths  # a worker that was forked early lacks the folders of the user's code
    outcome = _guarded(task)
    # What outlives a task is modules and compiled code. loky would walk through it every second.
    gc.collect()
    gc.freeze()
    return outcome


_forked: dict[int, tuple[Any, set[psutil.Process]]] = {}  # by their number, until they are used


def _started(kind: Any, jobs: int, **options: Any) -> tuple[Any, set[psutil.Process]]:
    if IN_WORKER in os.environ:  # each would import the same file, and start more of its own
        raise ValueError(
            "a run cannot start worker processes of its own: move the call of measure_rate or "
            'run_rate out of it, and under `if __name__ == "__main__":` in the files it imports'
        )
    with ignoring_ctrl_c():  # which the workers inherit, so that only this process hears it
        arguments = os.getpid(), sys.dont_write_bytecode
        pool = kind(jobs, initializer=become_worker, initargs=arguments, **options)
        others = set(psutil.Process().children())
        pool.submit(int)  # processes start with the first task
        return pool, set(psutil.Process().children()) - others


def fork_workers(jobs: int | None) -> None:
    """Start the next workers as copies of this process, which spares each a second of imports.

    It is for a command that has not imported the user's code yet, whose open files copies would
    share. Their tasks must suit plain pickle. Where forking is not safe, it does nothing.
    """
    if sys.platform == "linux" and psutil.Process().num_threads() == 1:
        count = Workers(jobs).jobs
        sys.stdout.flush()
        gc.freeze()
        # loky's pool would fork again later, to replace a worker whose memory has grown.
        _forked[count] = _started(ForkedPool, count, mp_context=multiprocessing.get_context("fork"))


class Workers:
    are_local = True

    def __init__(self, jobs: int | None = None, progress: Progress | None = None) -> None:
        if jobs is not None and (jobs != int(jobs) or not 0 <= jobs <= 1024):
            raise ValueError(f"jobs must be a whole number from 1 to 1024, not {jobs}")
        self.jobs: int = int(jobs or cpu_count())
        self._progress = progress
        self._pool: Any = None
        self._latest: Future[Any] = Future()
        self._processes: set[psutil.Process] = set()

    def __enter__(self) -> Self:
        # loky replaces a worker whose memory has grown, which loses nothing.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def report(self, stage: str, done: int, total: int) -> None:
        if self._progress and total:
            self._progress(stage, done, total)

    def run(self, task: Task[Output]) -> Output | Failure:
        return self._outcome(self._submit(task))

    def map(self, stage: str, tasks: Sequence[Task[Output]]) -> list[Output]:
        """The outputs in order; or a ValueError, if a task fails."""
        waiting, outputs = enumerate(tasks), {}
        self.report(stage, 0, len(tasks))
        for index, outcome in self.complete(lambda: next(waiting, None)):
            if isinstance(outcome, Failure):
                raise ValueError(f"{stage.lower()} failed: {outcome.cause}")
            outputs[index] = outcome
            self.report(stage, len(outputs), len(tasks))
        return [outputs[index] for index in range(len(tasks))]

    def complete(
        self,
        next_task: Callable[[], tuple[Label, Task[Output]] | None],
        deadline: float = math.inf,
        is_death_final: bool = False,
    ) -> Iterator[tuple[Label, Output | Failure]]:
        """Each task's label and outcome, as they finish. One failure spoils no other task.

        `next_task` is asked whenever there is room, so it can learn from what has finished.
        At the `deadline` of the monotonic clock, the tasks that still run are given up.
        """
        running: dict[Future[Any], tuple[Label, Task[Output]]] = {}
        # A dead worker takes the pool with it. Running each task alone finds the culprit.
        suspects: deque[tuple[Label, Task[Output]]] = deque()
        while True:
            if suspects:
                running[self._submit(suspects[0][1])] = suspects[0]
            # No more than loky queues at once: it trips over the rest when it is killed.
            while not suspects and len(running) < 2 * self.jobs and (labelled := next_task()):
                running[self._submit(labelled[1])] = labelled
            if not running:
                return
            finished: set[Future[Any]] = set()
            while not finished and (left := deadline - time.monotonic()) > 0:
                finished = wait(running, min(left, LONGEST_WAIT), FIRST_COMPLETED).done
            if not finished:
                self._stop()
                return
            if suspects:
                suspects.popleft()
            elif any(isinstance(future.exception(), BrokenExecutor) for future in finished):
                self._stop()
                if is_death_final:
                    raise DeathError(DIED)
                suspects.extend(running.values())
                running.clear()
                continue
            for future in finished:
                yield running.pop(future)[0], self._outcome(future)

    def _outcome(self, future: Future[Output | Failure]) -> Output | Failure:
        error = future.exception()
        if isinstance(error, BrokenExecutor):
            self._stop()
            return Failure(DIED)
        return Failure.of(error) if error else future.result()

    def _submit(self, task: Callable[[], Output]) -> Future[Output | Failure]:
        if self._pool is None:
            early = _forked.pop(self.jobs, None)
            self._pool, self._processes = early or _started(
                ProcessPoolExecutor, self.jobs, env=ONE_THREAD
            )
        try:
            self._latest = self._pool.submit(_in_worker, task, sys.path)
            return self._latest
        except BrokenExecutor as error:
            broken: Future[Output | Failure] = Future()
            broken.set_exception(error)
            return broken

    def _stop(self) -> None:
        if self._pool is not None:
            # loky prints a traceback if it is killed before its thread has queued every task.
            patience = time.monotonic() + 1
            while not (
                self._latest.running() or self._latest.done() or time.monotonic() > patience
            ):
                time.sleep(0.001)
            if isinstance(self._pool, ForkedPool):
                for process in self._processes:
                    with suppress(psutil.Error):
                        process.kill()
                self._pool.shutdown()
            else:
                self._pool.shutdown(kill_workers=True)
            self._pool = None
            for process in self._processes:
                end_group(process)
