"""Tasks in worker processes. Unlike threads, those run Python in parallel, and can be killed."""

import math
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self, TypeVar

from joblib import cpu_count

from ..core.paths import without_folders
from .pool import Pool, StaleError, fork_pool

Output = TypeVar("Output")
Label = TypeVar("Label")
Task = Callable[[], Output]
Progress = Callable[[str, int, int], None]  # the stage, and how many of its tasks are done, of all

LONGEST_WAIT = 3600.0  # seconds; an endless one cannot be asked for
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


def _guarded(task: Callable[[], Output]) -> Output | Failure:
    try:
        return task()
    except (Exception, SystemExit) as error:
        return Failure.of(error)


def fork_workers(jobs: int | None) -> None:
    fork_pool(Workers(jobs).jobs)


class Workers:
    """With `are_kept`, they are those of the last such call, and wait for the next one."""

    are_local = True

    def __init__(
        self, jobs: int | None = None, progress: Progress | None = None, are_kept: bool = False
    ) -> None:
        if jobs is not None and (jobs != int(jobs) or not 0 <= jobs <= 1024):
            raise ValueError(f"jobs must be a whole number from 1 to 1024, not {jobs}")
        self.jobs: int = int(jobs or cpu_count())
        self._progress, self._are_kept = progress, are_kept
        self._pool: Pool | None = None

    def __enter__(self) -> Self:
        # loky replaces a worker whose memory has grown, which loses nothing.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if self._pool and self._are_kept and error is None:
            self._pool.keep()
        else:
            self._stop()

    def require_new(self) -> None:
        """Blame an earlier call for what the workers do differently, if they have served one."""
        if self._pool and self._pool.is_used:
            raise StaleError

    def report(self, stage: str, done: int, total: int) -> None:
        if self._progress and total:
            self._progress(stage, done, total)

    def run(self, task: Task[Output]) -> Output | Failure:
        return self._outcome(self._submit(task))

    def map(self, stage: str, tasks: Sequence[Task[Output]]) -> list[Output]:
        """Give the outputs in order, or raise a ValueError if a task fails."""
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
        """Yield each task's label and outcome as it finishes. One failure spoils no other task.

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
        if isinstance(error := future.exception(), StaleError):
            raise error
        if isinstance(error, BrokenExecutor):
            self._stop()
            return Failure(DIED)
        return Failure.of(error) if error else future.result()

    def _submit(self, task: Callable[[], Output]) -> Future[Output | Failure]:
        self._pool = self._pool or Pool.for_call(self.jobs, self._are_kept)
        try:
            return self._pool.submit(partial(_guarded, task))
        except BrokenExecutor as error:
            broken: Future[Output | Failure] = Future()
            broken.set_exception(error)
            return broken

    def _stop(self) -> None:
        if self._pool:
            self._pool.stop()
            self._pool = None
