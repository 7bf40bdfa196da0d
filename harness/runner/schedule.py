"""One plan's runs: which are stored, which are due, and in what blocks they are handed out."""

import hashlib
import math
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from .experiment import Block, Plan
from .inputs import WATCHER
from .processes import peak_memory
from .shipping import Parcel, Refusal, Shipment
from .store import Store
from .witness import in_copy
from .workers import Failure, FatalError, Workers

BLOCK_SECONDS = 0.4  # long beside the cost of sending a task, and short beside anyone's patience
MAX_GROWTH = 16  # from one block to the next, in case the first runs were untypically quick
PATIENCE = 5.0  # seconds that a copy of the caller may take beyond twice the worker's time


class Made(NamedTuple):
    block: Block
    seconds: float
    inputs: bytes  # the record of what the worker has read
    memory: int = 0  # bytes by which these runs raised the worker's peak
    is_warm: bool = False  # the worker had run this function before, so nothing was compiled


def _make(shipment: Shipment, plan: Plan, indices: list[int]) -> Made | Refusal:
    """Make these runs in a worker."""
    is_warm = shipment.is_open
    if isinstance(run := shipment.open(), Refusal):
        return run
    started, held = time.perf_counter(), peak_memory()
    block = replace(plan, run=run).make_runs(indices)
    seconds = time.perf_counter() - started
    return Made(block, seconds, WATCHER.record(), peak_memory() - held, is_warm)


class Job:
    """Blocks start as single runs, so that progress shows, and grow once their pace is known.

    Nothing can watch all that a user's code depends on. So its run 0 is always made afresh, and
    what that returns is part of the key: stored runs are found only where it matches exactly.
    """

    def __init__(self, plan: Plan, parcel: Parcel, key: str, store: Store, is_users: bool) -> None:
        self.plan, self.due = replace(plan, runs=0), deque[int]()
        self.blocks: list[Block] = []
        self.seconds = 0.0  # that the workers took, without those that had to start first
        self.memory = 0  # the most bytes that one block has added to its worker
        self.obeys_seed = True
        self._parcel, self._store, self._size = parcel, store, 1
        self._is_fragile = False  # a run has killed its worker, so each now goes alone
        self._first_key, self._key = key, None if is_users else key
        self._awaits_first, self._is_vouched = is_users, parcel.is_vouched
        self._first: Made | None = None
        self._unsaved: list[Made] = []
        self._begun: set[int] = set()
        self._ended: set[int] = set()

    @property
    def done(self) -> int:
        return min(len(self._ended), self.plan.runs)

    @property
    def unbroken(self) -> int:
        """Keep the runs before the first that is lacking.

        Later ones may have finished only because they were quick, which would bias the sample.
        """
        return next((i for i in range(self.plan.runs) if i not in self._ended), self.plan.runs)

    def _keep(self, block: Block) -> None:
        self.blocks.append(block)
        self._ended.update(block.indices, block.failures)
        self._begun.update(block.indices)

    def ask_for(self, runs: int) -> None:
        self.plan = replace(self.plan, runs=runs)
        if self._key:
            for block in self._store.load(self._key, set(range(runs)) - self._begun):
                self._keep(block)
        may_be_stored = self._awaits_first and self._store.has(self._first_key)
        wanted = [
            index for index in range(1 if may_be_stored else runs) if index not in self._begun
        ]
        self.due.extend(wanted)
        self._begun.update(wanted)

    def take(self, sharers: int) -> tuple[list[int], Callable[[], Made | Refusal]]:
        """Give the next block's indices, and its task.

        The last runs are shared among the workers.
        """
        is_alone = self._is_fragile or self.due[0] == 0
        size = 1 if is_alone else min(self._size, math.ceil(len(self.due) / sharers))
        indices = [self.due.popleft() for _ in range(size)]
        while 0 in indices[1:]:  # its repetition waits for a block of its own
            self.due.appendleft(indices.pop())
        return indices, self._task(self._parcel.shipment(), indices)

    def _task(self, shipment: Shipment, indices: list[int]) -> Callable[[], Made | Refusal]:
        return partial(_make, shipment, replace(self.plan, run=dict), indices)

    def finish(self, indices: list[int], outcome: Made | Failure | Refusal) -> None:
        if isinstance(outcome, Refusal):
            self._parcel.answer(outcome)
            self.due.extendleft(reversed(indices))
        elif isinstance(outcome, Made):
            pace = max(outcome.seconds, 1e-9) / len(indices)
            self.seconds += outcome.seconds * outcome.is_warm
            self.memory = max(self.memory, outcome.memory)
            self._size = max(1, min(MAX_GROWTH * len(indices), int(BLOCK_SECONDS / pace)))
            self._add(indices, outcome)
        elif outcome.fatal_at:
            raise FatalError(outcome.cause, outcome.fatal_at)
        elif len(indices) > 1:
            self._is_fragile = True
            self.due.extendleft(reversed(indices))
        else:
            self._add(indices, Made(Block([], {}, {indices[0]: outcome.cause}), 0.0, b""))

    def _add(self, indices: list[int], made: Made) -> None:
        if indices == [0] and self._first:
            self.obeys_seed = _digest(made.block) == _digest(self._first.block)
            if self.obeys_seed:
                self._key = self._first_key + _digest(made.block)
        else:
            self._keep(made.block)
            self._unsaved.append(made)
            if indices == [0] and self._awaits_first:
                self._take_first(made)
        while self._key and self._unsaved:
            saved = self._unsaved.pop()
            self._store.save(self._key, saved.block, saved.inputs)

    def _take_first(self, made: Made) -> None:
        self._awaits_first = False
        if made.block.indices:  # a failure shows too little of the code to vouch for any run
            self._first = made
            if self._store.has(key := self._first_key + _digest(made.block)) or self._is_vouched:
                self._key = key
            else:
                self.due.appendleft(0)  # nothing is stored until the seed is seen to decide it
        self.ask_for(self.plan.runs)

    def require_same_as_caller(self, workers: Workers, deadline: float) -> None:
        """Refuse if two workers agree on run 0, and this process would compute something else."""
        if self._is_vouched or not (self._first and self.obeys_seed):
            return
        self._is_vouched = self._parcel.is_vouched = True
        if not self._parcel.has_users_code:
            return
        first, as_held = self._first, replace(self.plan, run=self._parcel.as_held())
        left = max(0.0, deadline - time.monotonic())
        here = in_copy(partial(as_held.make_runs, [0]), min(2 * first.seconds + PATIENCE, left + 1))
        if here is None or not here.indices or _are_close(here, first.block):
            return
        workers.require_new()
        with Workers(1) as another:
            again = another.run(self._task(self._parcel.whole, [0]))
        if isinstance(again, Made) and _digest(again.block) == _digest(first.block):
            raise ValueError(
                "the worker processes compute other values than this process does from the same "
                "seed, so they lack something that was set here, such as a library's precision or "
                "options. Set it inside your function, or at the top of a module that it imports"
            )


def _are_close(one: Block, other: Block) -> bool:
    return one.measures.keys() == other.measures.keys() and all(
        rows.shape == other.measures[name].shape
        and np.allclose(rows, other.measures[name], rtol=1e-9, atol=0, equal_nan=True)
        for name, rows in one.measures.items()
    )


def _digest(block: Block) -> str:
    content = [(name, rows.shape, rows.tobytes()) for name, rows in block.measures.items()]
    return hashlib.sha256(repr(content).encode()).hexdigest()[:16]
