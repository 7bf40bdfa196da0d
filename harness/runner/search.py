"""Searching for the hardest instance at each point of a grid.

All candidates meet the same random numbers. Only fresh runs at the instances found are judged, so
a violation stands whatever the search did.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from ...bounds.formula import symbols_of
from ...bounds.notation import Statement
from ..checks.axis import Axis, Claim, parsed
from ..checks.curve import slope_weights
from ..checks.grid_claim import GridClaim, allowed_points, axes_of, point_at
from ..checks.judge import judge_rate
from ..checks.options import RateOptions
from ..checks.prepare import as_errors
from ..checks.statistic import IN_PROBABILITY, WORST, point_estimate
from ..core.runs import VALUE, Floats, Runs
from ..core.verdict import Cause, Verdict
from ..result import Result
from .experiment import Experiment
from .gather import Gatherer
from .instances import DEPTH, Choices, Interval, Space, deepened

SEARCH_RUNS = 48
FIRST_ON_LOG_SCALE, FIRST_ON_LINEAR_SCALE = 9, 3  # candidates for each parameter
ROUNDS = 6  # of refinement, for each parameter
BORROWING_ROUNDS = (0, 2)  # in these, a checkpoint also tries what its neighbours have found
Shares = tuple[float, ...]  # of each parameter's range
Index = tuple[int, ...]


@dataclass
class _Climb:
    """A pattern search at one point of the grid."""

    best: Shares
    step: float = 0.5 / (FIRST_ON_LOG_SCALE - 1)
    scores: dict[Shares, float] = field(default_factory=dict)  # by instance
    score: float = -math.inf

    def around(self, space: Space) -> Iterator[Shares]:
        for position, parameter in enumerate(space.values()):
            here = self.best[position]
            shares = [max(0.0, here - self.step), min(1.0, here + self.step)]
            if isinstance(parameter, Choices):
                shares = (np.arange(len(parameter.items)) + 0.5) / len(parameter.items)
            yield from ((*self.best[:position], s, *self.best[position + 1 :]) for s in shares)


@dataclass(frozen=True)
class Found:
    """The hardest instance at each point, as a number for each parameter."""

    space: Space
    instances: Mapping[str, Floats]  # each has the grid's shape
    tried: int


@dataclass(frozen=True)
class Search:
    space: Space
    claim: Claim | None
    options: RateOptions

    def read(self, axes: Mapping[str, Any]) -> Statement | None:
        return parsed(self.claim, [*axes, *self.space], self.options.given) if self.claim else None

    def at_middle(self, axes: Mapping[str, Any]) -> RateOptions:
        """Give the options with which the claim's searched parameters are constants."""
        read = self.read(axes)
        used = [name for name in self.space if read and name in symbols_of(read.formula)]
        middle = {name: self.space[name].value(self.space[name].at(0.5)) for name in used}
        return replace(self.options, given={**(self.options.given or {}), **middle})

    def _claimed(self, grids: Mapping[str, Floats], place: Mapping[str, Any]) -> Floats:
        """Give the logarithm of the claim where it is known, and 0 elsewhere."""
        axes = axes_of(grids, self.options) | {name: Axis(name) for name in self.space}
        claim = (read := self.read(grids)) and GridClaim.of(read, axes)
        if not claim or not set(self.space) & set(claim.symbols):
            return np.zeros(1)
        values = {
            name: np.vectorize(self.space[name].value, [float])(x) if name in self.space else x
            for name, x in place.items()
            if name in claim.symbols
        }
        return np.nan_to_num(claim.logs(values))

    def find(
        self,
        gatherer: Gatherer,
        experiment: Experiment,
        measure: Callable,
        seed: int,
        deadline: float,
    ) -> Found | None:
        """Give None if time runs out. `measure` chooses among the names of the measures."""
        size = max(max(grid.max(), 1 / grid[grid > 0].min()) for grid in experiment.grids.values())
        search = replace(self, space=deepened(self.space, size))
        scores_of = partial(search._scores, gatherer, experiment, measure, seed, deadline)
        return search._climb(scores_of, experiment.grids)

    def _climb(self, scores_of: Callable, grids: Mapping[str, Floats]) -> Found | None:
        count = len(self.space)
        points = [tuple(at) for at in np.argwhere(allowed_points(grids, self.options)).tolist()]
        first = self._first_candidates()
        climbs = {at: _Climb(first[0]) for at in points}
        for round_ in range(-1, ROUNDS * count):
            wanted = {at: first if round_ < 0 else self._next(climbs, at, round_) for at in points}
            probes = {
                (at, instance): shares
                for at, candidates in wanted.items()
                for shares in candidates
                if (instance := self._instance(shares)) not in climbs[at].scores
            }
            scores = scores_of(list(probes))
            if scores is None:
                return None
            before = {at: climb.score for at, climb in climbs.items()}
            for ((at, instance), shares), score in zip(probes.items(), scores, strict=True):
                climbs[at].scores[instance] = score
                if score > climbs[at].score:
                    climbs[at].best, climbs[at].score = shares, score
            for at, climb in climbs.items():
                if round_ >= 0 and (count == 1 or climb.score <= before[at]):
                    climb.step /= 2
        instances = np.zeros((*map(len, grids.values()), count))
        for at, climb in climbs.items():
            instances[at] = self._instance(climb.best)
        by_name = dict(zip(self.space, np.moveaxis(instances, -1, 0), strict=True))
        return Found(self.space, by_name, min(len(climb.scores) for climb in climbs.values()))

    def _instance(self, shares: Shares) -> Shares:
        return tuple(
            each.at(share) for each, share in zip(self.space.values(), shares, strict=True)
        )

    def _first_candidates(self) -> list[Shares]:
        """Spread them as a Latin hypercube, on both scales."""
        rng, count = np.random.default_rng(0), len(self.space)
        depths = [each.depth for each in self.space.values() if isinstance(each, Interval)]
        columns, on_log_scale = [], round(FIRST_ON_LOG_SCALE * max([DEPTH, *depths]) / DEPTH)
        for each in self.space.values():
            linear = np.linspace(0, 1, FIRST_ON_LINEAR_SCALE * count + 2)[1:-1]
            shares = [*np.linspace(0, 1, on_log_scale * count), *map(each.evenly, linear)]
            columns.append(rng.permutation(shares).tolist())
        return list(zip(*columns, strict=True))

    def _next(self, climbs: Mapping[Index, _Climb], at: Index, round_: int) -> list[Shares]:
        beside = [(at[0] + step, *at[1:]) for step in (-1, 1)] * (round_ in BORROWING_ROUNDS)
        return [*climbs[at].around(self.space), *(climbs[b].best for b in beside if b in climbs)]

    def _scores(
        self,
        gatherer: Gatherer,
        experiment: Experiment,
        measure: Callable,
        seed: int,
        deadline: float,
        probes: list[tuple[Index, Shares]],
    ) -> list[float] | None:
        """Say how far each probe goes against the claim."""
        if not probes:
            return []
        grids, options = experiment.grids, self.options
        columns = np.array(
            [[*(g[i] for g, i in zip(grids.values(), at, strict=True)), *x] for at, x in probes]
        )
        place = dict(zip([*grids, *self.space], columns.T, strict=True))
        runs, first = 1 if options.exact else SEARCH_RUNS, experiment.first_axis
        # One exact run would keep only one worker busy.
        parts = [
            replace(
                experiment,
                grid=place[first][rows],
                runs=runs,
                over={},
                where=None,
                instances={name: x[rows] for name, x in place.items() if name != first},
            )
            for rows in np.array_split(
                range(len(probes)), min(len(probes), 8 if options.exact else 1)
            )
        ]
        plans = {part: replace(part.plan("quick", seed), is_search=True) for part in parts}
        evidence = gatherer.gather("Searching", plans, deadline)
        if any(plan.runs < runs for plan in evidence.plans.values()):
            return None
        values = np.hstack([evidence.recorded(p[measure(evidence.names(p))]) for p in parts])
        errors = as_errors(Runs({first: place[first]}, values), options).values
        read, statistic = self.read(grids), options.statistic
        if options.failure or (read and read.in_probability) or statistic == WORST:
            statistic = IN_PROBABILITY
        with np.errstate(divide="ignore"):
            logs = np.log(np.abs(point_estimate(errors, statistic))) - self._claimed(grids, place)
        return (-logs if read and read.kind == "lower" else logs).tolist()

    def judge(self, runs: Runs, found: Found, call: Callable[[Mapping[str, Any]], str]) -> Result:
        """Judge the runs at the instances found. `call` writes what repeats one of them."""
        options, mesh, judged = self.at_middle(runs.axes), runs.mesh(), runs
        if middle := {k: v for k, v in (options.given or {}).items() if k in self.space}:
            # The ratio to the claim stays as it was, with the claim now that of one instance.
            centre = {name: np.array(each.at(0.5)) for name, each in self.space.items()}
            shift = self._claimed(runs.axes, mesh | centre) - self._claimed(
                runs.axes, mesh | dict(found.instances)
            )
            optimum = options.known_optimum
            where = ", ".join(f"{name} = {value:.2g}" for name, value in middle.items())
            label = f"{runs.label(VALUE)}, scaled to {where}"
            values = optimum + (runs.values - optimum) * np.exp(shift)
            judged = replace(runs, values=values, labels={**runs.labels, VALUE: label})
        result = judge_rate(judged, self.claim, options)
        point = result.worst or point_at(runs.axes, [-1] * len(runs.axes))
        at = tuple(
            int(np.abs(grid - float(point.get(name) or grid[-1])).argmin())
            for name, grid in runs.axes.items()
        )
        instance = {
            name: each.value(found.instances[name][at]) for name, each in self.space.items()
        }
        result = replace(result, measured=runs, worst={**point, **instance})
        if result.verdict == Verdict.VIOLATED and _is_lower_side_of_both(
            result, self.read(runs.axes)
        ):
            result = result.withheld(Cause.BLIND_ZONE, "search-may-miss")
        if result.verdict == Verdict.VIOLATED:
            result = result.remarking(
                "counter-example", place=result.worst, call=call(result.worst or {})
            )
        return self._with_movement(
            result.remarking("instances", tried=found.tried), runs, found, at
        )

    def _with_movement(self, result: Result, runs: Runs, found: Found, at: Index) -> Result:
        """Say how each parameter of the hard instance moves along the first axis, if as a power."""
        axis = axes_of({runs.axis: runs.n}, RateOptions.of())[runs.axis]
        for name, each in self.space.items():
            values = np.abs(found.instances[name][:, *at[1:]])
            if isinstance(each, Interval) and len(values) > 2 and values.min() > 0:
                x, y = np.log(runs.n), np.log(values)
                slope = float(slope_weights(x) @ y)
                if abs(slope) * np.ptp(x) > max(6 * np.std(y - slope * x), 0.5):
                    result = result.remarking(
                        "moves", name=name, axis=runs.axis, slope=slope, sign=axis.sign
                    )
        return result


def _is_lower_side_of_both(result: Result, claim: Statement | None) -> bool:
    """Theta is about the worst case, which a search can only underestimate."""
    broken = [
        each for each in result.parts.values() or [result] if each.verdict == Verdict.VIOLATED
    ]
    is_lower = all(each.ground and each.ground.numbers.get("side") == -1 for each in broken)
    return claim is not None and claim.kind == "tight" and is_lower
