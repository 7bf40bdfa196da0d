"""Speculative parallelisation (Rolet 2010, Theorem 3).

A deterministic learner's next b queries depend only on the labels in between, so all that it
could ask form a tree. One round labels the whole tree. The learner is then told the labels along
the one true path, and nothing else: it is therefore in the state that b sequential rounds leave.
"""

import copy
import pickle
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from ..inputs import as_count

MAX_INSTANCES = 100_000


def _key(instance: Any) -> bytes:
    return pickle.dumps(np.asarray(instance).tolist())


class Speculative:
    """Plays `depth` rounds of any sequential learner in each round of its own.

    The learner needs `ask`, `tell` and `recommend`, must survive `copy.deepcopy`, and must keep
    any random state inside itself. It may raise ValueError for a label that is impossible, or when
    nothing is left to ask. The wrapper works on a copy, `self.learner`.
    """

    def __init__(self, learner: Any, depth: int, labels: Sequence[Any] = (1, -1)) -> None:
        self._depth, self._labels = as_count("depth", depth), list(labels)
        branches = as_count("the number of labels", len(self._labels), least=2)
        needed = (branches ** min(self._depth, 64) - 1) // (branches - 1)
        if needed > MAX_INSTANCES:
            formula = f"({branches}^{self._depth} - 1) / {branches - 1}"
            size = f"{needed:,}" if self._depth <= 64 else formula
            raise ValueError(
                f"depth {self._depth} needs batches of {size} "
                f"instances, and the limit is {MAX_INSTANCES:,}"
            )
        self.learner = copy.deepcopy(learner)

    def ask_batch(self) -> list[Any]:
        """The distinct instances that the next `depth` rounds might ask."""
        instances: dict[bytes, Any] = {}

        def explore(learner: Any, levels: int) -> None:
            x = learner.ask()
            instances.setdefault(_key(x), copy.deepcopy(x))
            for label in self._labels if levels > 1 else ():
                branch, asked = copy.deepcopy((learner, x))
                with suppress(ValueError):
                    branch.tell(asked, label)
                    explore(branch, levels - 1)

        explore(copy.deepcopy(self.learner), self._depth)
        return list(instances.values())

    def tell_batch(self, instances: Sequence[Any], labels: Sequence[Any]) -> None:
        if len(instances) != len(labels):
            raise ValueError(f"{len(instances)} instances need as many labels, not {len(labels)}")
        if unknown := [label for label in labels if label not in self._labels]:
            raise ValueError(f"the label {unknown[0]!r} is none of {self._labels}")
        answers = dict(zip(map(_key, instances), labels, strict=True))
        learner = copy.deepcopy(self.learner)
        for _ in range(self._depth):
            try:
                x = learner.ask()
            except ValueError:
                break  # nothing is left to ask
            if _key(x) not in answers:
                raise ValueError(
                    f"the learner asks for {x}, which this batch lacks: either the batch is "
                    "incomplete, or the learner is not deterministic"
                )
            learner.tell(x, answers[_key(x)])
        self.learner = learner

    def recommend(self) -> Any:
        return self.learner.recommend()
