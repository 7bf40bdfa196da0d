"""A sum or a minimum has an unknown constant for each term.

Any constants leave a claim as true or as false as it was. Those that fit the grid best keep the
ratio to a true claim from rising where one term takes over from another.
"""

import numpy as np

from ...bounds.formula import Formula, Node, node, renamed, symbols_of
from ..core.runs import Floats
from .grid_claim import GridClaim, Place

PULL = 0.02  # toward 1, on each constant's logarithm, so that a term that never shows stays


def with_fitted_terms(
    claim: GridClaim, mesh: Place, logs: Floats, free: tuple[int, ...]
) -> GridClaim:
    """`logs` is NaN where it is unknown. Each place on the `free` axes has a level of its own."""
    names: list[str] = []
    weighted = _with_constants(claim.statement.formula, names)
    if not names or claim.unknowns or np.isfinite(logs).sum() <= len(names):
        return claim
    from scipy.optimize import least_squares  # a third of a second to import

    tied = tuple(axis for axis in range(logs.ndim) if axis not in free)

    def fitted(weights: Floats) -> GridClaim:
        constants = dict(zip(names, np.exp(weights).tolist(), strict=True))
        return claim.with_formula(renamed(weighted, constants))

    def residuals(weights: Floats) -> Floats:
        misses = np.ma.masked_invalid(logs - fitted(weights).logs(mesh))
        misses = (misses - misses.mean(axis=tied, keepdims=True)).filled(0.0).ravel()
        return np.append(misses / np.sqrt(misses.size), PULL * weights)

    return fitted(least_squares(residuals, np.zeros(len(names)), bounds=(-20, 20)).x)


def _with_constants(formula: Formula, names: list[str]) -> Formula:
    """Exponents, differences and the insides of logarithms stay as they were written."""
    if not isinstance(formula, Node) or not symbols_of(formula):
        return formula
    if formula.operation == "power" and not symbols_of(formula.operands[1]):
        return node("power", _with_constants(formula.operands[0], names), formula.operands[1])
    is_difference = any(isinstance(p, Node) and p.operands[0] == -1 for p in formula.operands)
    if formula.operation not in ("product", "sum", "min", "max") or is_difference:
        return formula
    operands = [_with_constants(part, names) for part in formula.operands]
    if formula.operation == "product":
        return node("product", *operands)
    own = [f"#{len(names) + index}" for index in range(len(operands))]
    names += own
    return node(formula.operation, *(node("product", *p) for p in zip(own, operands, strict=True)))
