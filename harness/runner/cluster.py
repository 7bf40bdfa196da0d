"""The same tasks on a Dask cluster. Dask itself repeats those of a worker that dies."""

import multiprocessing
import threading
from concurrent.futures import Future

from ..core.extras import require_extra
from ..core.provenance import code_fingerprint, library_versions
from .workers import Failure, Output, Progress, Task, Workers

CONNECT_SECONDS, WORKER_SECONDS = 10, 3600
_THREAD = threading.local()


class ForeignWorkerError(ValueError):
    pass


def _identity() -> dict[str, str]:
    return {"code": code_fingerprint(), **library_versions()}


def _require_same(wanted: dict[str, str]) -> None:
    if found := [
        f"{k} {v}, not {wanted.get(k)}" for k, v in _identity().items() if wanted.get(k) != v
    ]:
        raise ForeignWorkerError(f"a worker has different code: {'; '.join(found)}")


def _run(wanted: dict[str, str], task: Task[Output]) -> Output | Failure:
    """Run a task in its own process, so that time limits and crashes spare Dask's worker."""
    _require_same(wanted)  # a worker may join late
    if not hasattr(_THREAD, "process"):
        multiprocessing.current_process().daemon = False  # or it may not start one
        _THREAD.process = Workers(1)
    return _THREAD.process.run(task)


class Cluster(Workers):
    are_local = False  # other processors may round otherwise

    def __init__(self, address: str, progress: Progress | None = None) -> None:
        self._dask = require_extra("distributed", "cluster")
        try:
            self._client = self._dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ValueError(f"cannot reach the scheduler {address}: {error}") from None
        try:
            self._client.wait_for_workers(1, timeout=WORKER_SECONDS)
            self._client.run(_require_same, _identity())
        except Exception as error:
            self._client.close()
            is_foreign = isinstance(error, ForeignWorkerError)
            cause = error if is_foreign else f"a worker has different code, or none: {error}"
            raise ValueError(str(cause)) from None
        self._executor = self._client.get_executor(pure=False)
        super().__init__(len(self._client.nthreads()), progress)

    def _submit(self, task: Task[Output]) -> Future[Output | Failure]:
        self.jobs = max(1, len(self._client.nthreads()))  # workers come and go
        return self._executor.submit(_run, _identity(), task)

    def _outcome(self, future: Future[Output | Failure]) -> Output | Failure:
        try:
            return future.result()
        except self._dask.KilledWorker:
            return Failure("every worker that tried it died")
        except Exception as error:
            raise ValueError(f"the cluster failed: {error or type(error).__name__}") from None

    def _stop(self) -> None:
        self._client.close()
