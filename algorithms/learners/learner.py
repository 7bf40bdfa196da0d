"""The ask/tell protocol of learners, one instance or one batch at a time."""

from abc import abstractmethod
from typing import Any

from ..base import BuiltIn
from ..inputs import MAX_BATCH, Floats, as_count


def require_distinct(batch: Floats) -> Floats:
    # Each row as one string of bytes, without a loop in Python.
    if len(batch) > 1 and len({*batch.ravel().view(f"V{batch[0].nbytes}").tolist()}) < len(batch):
        raise ValueError(f"at float resolution, {len(batch)} distinct instances no longer fit")
    return batch


class Learner(BuiltIn):
    """Any labelled instance may be told, asked for or not. A refused label changes nothing."""

    def __init__(self) -> None:
        self.queries = 0
        self._asked: Any = None

    @abstractmethod
    def _propose(self, size: int) -> Any: ...

    @abstractmethod
    def _learn(self, instances: Any, labels: Any) -> None: ...

    @abstractmethod
    def recommend(self) -> Any:
        """The current hypothesis."""

    def ask_batch(self, size: int) -> Any:
        """Distinct instances to label at once. Asking again, before a tell, gives the same."""
        size = as_count("the batch size", size, most=MAX_BATCH)
        if self._asked is None or len(self._asked) != size:
            self._asked = self._propose(size)
        return self._asked.copy()

    def tell_batch(self, instances: Any, labels: Any) -> None:
        self._learn(instances, labels)
        self._asked = None
        self.queries += len(instances)

    def ask(self) -> Any:
        return self.ask_batch(1)[0]

    def tell(self, x: Any, label: Any) -> None:
        self.tell_batch([x], [label])
