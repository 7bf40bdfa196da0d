"""What the names of columns, runs and files say. Lists are in order of preference."""

import os
import re
from collections.abc import Collection
from functools import lru_cache

_STEP_SIZES = ["h", "dt", "dx"]
CHECKPOINTS = [
    "n", "evaluations", "evals", "n_evals", "nfev", "budget", "queries", "samples", "step", "steps",
    "iteration", "iterations", "iter", "round", "rounds", "t", *_STEP_SIZES,
]  # fmt: skip
_MESH_SIZES = [
    "hmax", "h_max", "dofs", "ndofs", "n_dofs", "dof", "ndof", "cells", "n_cells", "elements", "nx",
]  # fmt: skip
MESHES = [*_STEP_SIZES, *_MESH_SIZES]
# None of these is preferred to another, so a table with two of them needs --x.
OTHER_CHECKPOINTS = [
    "global_step", "trainer/global_step", "_step", "training_iteration", "timesteps", "epoch",
    "episode", *_MESH_SIZES, "step_size", "stepsize",
]  # fmt: skip
PRECISIONS = ["eps", "epsilon", "precision"]
VALUES = [
    "error", "regret", "simple_regret", "cumulative_regret", "loss", "err", "gap", "distance",
    "mse", "rmse", "mae", "cost", "best_so_far", "value", "y",
]  # fmt: skip
RUNS = [
    "run", "run_id", "seed", "random_state", "rep", "repeat", "repetition", "replicate", "trial",
]  # fmt: skip
GROUPS = [
    "algorithm", "algo", "optimizer", "optimiser", "method", "solver", "policy", "function",
    "problem", "dimension", "dim",
]  # fmt: skip
AXES = {*CHECKPOINTS, *OTHER_CHECKPOINTS, *PRECISIONS}
USUAL = {*AXES, *VALUES, *RUNS, *GROUPS}
SUMMARIES = {"total", "totals", "sum", "mean", "average", "avg", "median", "std", "sd", "overall"}

_NORM = re.compile(r"(?<![a-z])([lh][ _^]?(\d|inf|infty|∞)|norm|residual)(?![a-z\d])")
_NO_ERRORS = {"order", "orders", "rate", "rates", "eoc", "ratio", "slope", "log", "log10", "ln"}
_NO_ERRORS |= {"std", "sd", "sem", "stderr", "var", "ci", "hparams"}
_COUNTED = "|".join([*RUNS, "version", "job", "worker", "shard", "part", "fold"])
RUN_NUMBER = re.compile(rf"((?<![a-z])(?:{_COUNTED})[ _=-]?)\d+(?!\.?\d)", re.IGNORECASE)
_CLOCK = r"\d\d[-:]?\d\d(?:[-:]?\d\d)?"
_STAMP = rf"20\d\d-?[01]\d-?[0-3]\d(?:[T_ -]?{_CLOCK})?|[A-Z][a-z]{{2}}\d\d_{_CLOCK}"
_NUMBER = re.compile(rf"{_STAMP}|(?=[a-f]*\d)[\da-f]{{6,}}|(?<!\.bz)\d+(?:\.\d+)?(?:e[-+]?\d+)?")
# Such a column tells which run it was, or when and where it ran, but not what ran.
BOOKKEEPING = re.compile(
    rf"(.*[._])?({'|'.join(RUNS)}|(job|slurm)_id|host(name)?|date|time(stamp)?)|started"
    r"|(uu|p)?id|elapsed.*|duration|seconds|(run|wall)time|unnamed.*"
)


@lru_cache(maxsize=250_000)
def plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip("# \t").casefold())


def reads_as_error(name: str) -> bool:
    """Recognise names such as test_error or L2, but not those of logarithms or orders."""
    words = set(re.split(r"[\W_]+", name.casefold()))
    is_error = words & {*VALUES, "errors"} or _NORM.search(name.casefold())
    return plain(name) == "error_rate" or bool(is_error and not words & _NO_ERRORS)


def kinds_of(names: Collection[str], stars_last: bool = False) -> dict[str, str]:
    """Put a star for each number that a name calls a run's, as in seed_3.

    With `stars_last`, a name that has none loses its last number, date or id instead.
    """
    folder, kinds = os.path.dirname(min(names, default="")), {}
    while not all(name.startswith(os.path.join(folder, "")) for name in names) and folder.strip(
        os.sep
    ):
        folder = os.path.dirname(folder)  # the folders that all share say nothing about a run
    for name in names:
        kind, count = RUN_NUMBER.subn(r"\1*", name.removeprefix(folder))
        if stars_last and not count and (numbers := [*_NUMBER.finditer(kind)]):
            kind = f"{kind[: numbers[-1].start()]}*{kind[numbers[-1].end() :]}"
        kinds[name] = folder + kind
    return kinds
