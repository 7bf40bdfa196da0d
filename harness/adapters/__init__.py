"""Peers' optimisers and problems. Each optimiser names its `recommendation`, and obeys its seed."""

from .bbob import bbob
from .nevergrad import nevergrad_factory
from .optimizers import cma_factory, optuna_factory, pyxab_factory

PEERS = {
    "nevergrad": nevergrad_factory,
    "pyxab": pyxab_factory,
    "optuna": optuna_factory,
    "cma": cma_factory,
}

__all__ = ["bbob"]
