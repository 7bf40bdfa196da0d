"""HCT: the high-confidence tree (Azar, Lazaric and Brunskill 2014)."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..base import Oracle
from ..inputs import Floats, Seed, as_choice, as_count, as_flag, as_fraction, as_positive
from ..interrupts import Uninterrupted, at_once
from ..problems.box import BoxProblem
from ..problems.noise import BERNOULLI
from . import hct_tree
from .hct_tree import CHOSEN, NODE, ROOT, ROUNDS, SIZE, HctTree
from .hoo_cells import Dissimilarity, cell_at, cells_of, deepest
from .optimizer import Data, Optimizer

MAX_NODES = 2**25  # 1.3 GB


class HCT(Optimizer):
    """HOO's search on a small tree: a cell is split only when its centre's mean is well known.

    The regret bound holds if, within each cell that holds the optimum, the loss exceeds its
    minimum by at most the cell's diameter. Diameters are shares of the loss range.

    An open point counts as played, with the mean loss of its surroundings, until its own loss
    comes. A cancelled one keeps that guess.

    Args:
        nu, rho: a cell that was halved h times has the diameter nu * rho^h. The default rho,
            2^(-1/dim), suits a Lipschitz function. By default nu is ln(t) / 2, which in the end
            exceeds any Lipschitz constant.
        dissimilarity: instead, a function of x and y that depends on x - y alone. A cell's
            diameter is its value between opposite corners.
        c, delta: a mean of k losses is trusted to c sqrt(ln(t / delta) / k), with t rounded up to
            a power of two. By Hoeffding's inequality it is too high by more with a chance of
            (delta / t)^(2 c^2) at most. The default c is bolder than a proof allows.
        episodes: a chosen point is played until its count has doubled, or t has. Without them,
            each round chooses anew, and there is no `jump`.
        categorical: axes whose values are the whole numbers from low to high, with no order.
        initial: earlier points and their losses, (X, losses). Each counts for a cell that holds it.
    """

    _chunk = 10_000_000

    def __init__(
        self,
        bounds: ArrayLike,
        nu: float | None = None,
        rho: float | None = None,
        *,
        dissimilarity: Dissimilarity | None = None,
        c: float = 0.5,
        delta: float = 0.05,
        episodes: bool = True,
        categorical: Sequence[int] = (),
        initial: Data | None = None,
        loss_range: tuple[float, float] = (0.0, 1.0),
        maximize: bool = False,
        seed: Seed = None,
    ) -> None:
        super().__init__(bounds, loss_range, maximize, seed)
        cells = cells_of(self.bounds, nu, rho, dissimilarity, categorical)
        if cells.diameters[0] == 0:
            raise ValueError("nu or the dissimilarity must be positive, or HCT would split no cell")
        self.tree = HctTree(
            nodes=np.zeros(64, NODE),
            counters=np.zeros(6, np.int64),
            spread=np.zeros(2),
            sides=np.zeros(deepest(cells), np.int64),
            point=np.zeros(len(self.bounds)),
            cells=cells,
            c=as_positive("c", c),
            delta=as_fraction("delta", delta),
            has_episodes=as_flag("episodes", episodes),
            is_growing=nu is None and dissimilarity is None,
            key=int(self._rng.integers(2**62)),
        )
        hct_tree.start(self.tree)
        for x, loss in zip(*self._earlier(initial), strict=True):
            hct_tree.aim(self.tree, x)
            self._tell(loss)

    @property
    def size(self) -> int:
        """The nodes in the tree."""
        return int(self.tree.counters[SIZE])

    def recommend(self, rule: str = "safest") -> Floats:
        """The past point whose loss has the least upper confidence bound.

        "most-visited" gives the one that was played most. "sampled" gives a uniformly drawn past
        point, whose expected regret is the cumulative regret over the rounds.
        """
        rules = {"safest": self._safest, "most-visited": self._busiest, "sampled": self._drawn}
        choose, nodes = as_choice("rule", rule, rules), self.tree.nodes[: self.size]
        played = np.flatnonzero(nodes["count"])
        index = played[choose(nodes[played])] if len(played) else ROOT
        return cell_at(self.tree.cells, self._sides_to(index))[1]

    def cells(self) -> Iterator[tuple[int, Floats, int]]:
        """The depth and box of each cell that was played, and its centre's plays; parents first."""
        counts = self.tree.nodes["count"]
        for index in np.flatnonzero(counts).tolist():
            sides = self._sides_to(index)
            yield len(sides), cell_at(self.tree.cells, sides)[0], int(counts[index])

    def _sides_to(self, index: int) -> list[int]:
        nodes, sides = self.tree.nodes, []
        while index != ROOT:
            parent = nodes["parent"][index]
            sides.append(index - nodes["left"][parent])
            index = parent
        return sides[::-1]

    def _safest(self, nodes: Any) -> int:
        counts = nodes["count"]
        return int(np.argmax(nodes["total"] / counts - self.tree.spread[0] / np.sqrt(counts)))

    def _busiest(self, nodes: Any) -> int:
        return int(np.lexsort((nodes["total"], nodes["count"]))[-1])

    def _drawn(self, nodes: Any) -> int:
        ends = nodes["count"].cumsum()
        return int(np.searchsorted(ends, self._rng.integers(ends[-1]), side="right"))

    def _jumps_on(self, problem: Oracle) -> bool:
        return (
            self.tree.has_episodes
            and isinstance(problem, BoxProblem)
            and problem.landscape is not None
            and problem.noise.law == BERNOULLI
        )

    def jump(self, problem: BoxProblem, *, budget: int) -> None:
        """Simulate an episode at a time, until `budget` evaluations, at most 1e18, are made in all.

        The problem must have Bernoulli noise. The outcome has the law of `run`'s.
        """
        self._require_jump(problem, "episodes, and a compiled problem with Bernoulli losses")
        self._play_until(hct_tree.jump, problem, as_count("budget", budget, least=0))

    def _make_room(self) -> None:
        """For one more split."""
        nodes = self.tree.nodes
        if self.size + 2 > len(nodes):
            if len(nodes) >= MAX_NODES:
                raise ValueError(f"HCT's tree is full, at {MAX_NODES:,} nodes: a larger c slows it")
            grown = np.zeros(2 * len(nodes), NODE)
            grown[: len(nodes)] = nodes
            self.tree = self.tree._replace(nodes=grown)

    def _ask(self) -> Floats:
        return self.tree.point

    def _tell(self, loss: float) -> None:
        self._make_room()
        hct_tree.learn(self.tree, loss)

    def _set_aside(self) -> tuple[int, float]:
        nodes, index = self.tree.nodes, int(self.tree.counters[CHOSEN])
        node = nodes[index] if nodes[index]["count"] else nodes[nodes[index]["parent"]]
        guess = float(1 - node["total"] / node["count"]) if node["count"] else 0.5
        self._tell(guess)
        return index, guess

    def _settle(self, ticket: tuple[int, float], loss: float | None) -> None:
        index, guess = ticket
        if loss is not None:
            self._make_room()
            hct_tree.amend(self.tree, index, guess - loss)

    def _advance(self, problem: BoxProblem, evaluations: int) -> None:
        self._play_until(hct_tree.play, problem, self.evaluations + evaluations)

    def _play_until(self, loop: Callable[..., float], problem: BoxProblem, end: int) -> None:
        observing = problem.landscape, problem.noise, self._scale.mapping, problem.rng
        episodes, minimum = at_once(4 * len(self.tree.sides)), problem.minimum
        others = int(self.tree.counters[ROUNDS]) - self.evaluations  # earlier or cancelled
        while self.evaluations < end:
            self._make_room()
            with Uninterrupted():
                regret = loop(self.tree, end + others, episodes, minimum, *observing)
                problem.cumulative_regret += regret
                self.evaluations = int(self.tree.counters[ROUNDS]) - others
                self._forget_asked()
