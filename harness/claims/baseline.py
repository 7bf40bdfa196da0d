"""Has a curve changed since a pinned baseline? A gain fails too: it may be a bug."""

import math
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ..checks.curve import slope_weights, window_start
from ..checks.statistic import t_quantile
from ..checks.thresholds import MIN_CHECKPOINTS, MIN_NONZERO_RUNS
from ..core.runs import Floats
from ..core.stored import (
    Change,
    ClaimRecord,
    Comparison,
    PartRecord,
    Results,
    StoredCurve,
    load_results,
)
from ..core.words import counted, number

SLOPE_MARGIN, LEVEL_MARGIN = 0.05, math.log(1.1)
# The logarithm of a mean that k runs carry has a variance of about 1/k or more.
THIN_VARIANCE = 1 / (4 * MIN_NONZERO_RUNS)
DECIMALS = 5  # of a pinned logarithm or slope, whose margins are thousands of times larger


def load_baseline(path: Path, profile: str, ids: Collection[str] | None = None) -> Results:
    """Load the baseline for a run of this profile, and of the claims with these ids."""
    baseline = load_results(path)
    if baseline.provenance.profile != profile:
        raise ValueError(
            f"{path} is from the {baseline.provenance.profile} profile, and this run is {profile}"
        )
    if ids is not None and not any(claim.id in ids for claim in baseline.claims):
        raise ValueError(
            f"{path} holds none of this run's claims, so nothing could be compared: "
            "give another baseline, or run without one and pin the results"
        )
    return baseline


def compare(results: Results, baseline: Results, file: str | None = None) -> Comparison:
    """The claims share an error budget of their own, as large as that of the verdicts."""
    earlier = {claim.id: claim for claim in baseline.claims}
    changes, compared, alpha = [], 0, results.provenance.alpha
    for claim in results.claims:
        if not (old := earlier.get(claim.id)):
            continue
        changes += (found := changes_of(claim, old, alpha))
        compared += bool(found or claim.curve or any(p.curve for p in claim.parts.values()))
    return Comparison(
        created=baseline.provenance.created,
        compared=compared,
        new=[claim.id for claim in results.claims if claim.id not in earlier],
        changes=changes,
        file=file,
    )


def changes_of(claim: ClaimRecord, old: ClaimRecord, alpha: float) -> list[Change]:
    return [change for pair in _by_axis(claim, old) for change in _compared(*pair, alpha)]


def _by_axis(new: ClaimRecord, old: ClaimRecord) -> list[tuple[ClaimRecord, ClaimRecord, str]]:
    """Give each axis's curves, as claims of their own, with the words that name the axis."""

    def along(claim: ClaimRecord, axis: str) -> ClaimRecord:
        return claim.model_copy(update={"curve": getattr(claim.parts.get(axis), "curve", None)})

    # An axis that was not pinned cannot have changed, so long as another one guards the claim.
    axes = [axis for axis, part in old.parts.items() if part.curve] or new.parts | old.parts
    return [(along(new, a), along(old, a), f"Along {a}: ") for a in axes] or [(new, old, "")]


def _compared(claim: ClaimRecord, old: ClaimRecord, axis: str, alpha: float) -> Iterator[Change]:
    if (claim.is_open_ended or old.is_open_ended) and claim.curve and old.curve:
        claim, old = _on_shared_range(claim, old), _on_shared_range(old, claim)
    if obstacle := _obstacle(claim, old):
        aspect, words = obstacle
        yield Change(id=claim.id, aspect=aspect, direction="different", size=0, words=axis + words)
    elif claim.curve and old.curve:
        share = alpha / max(1, len(claim.parts))
        for change in _changes(claim.id, claim.curve, old.curve, share):
            yield change.model_copy(update={"words": axis + change.words})


def _on_shared_range(claim: ClaimRecord, other: ClaimRecord) -> ClaimRecord:
    """Runs that stop when they have decided end at different points, which is no change."""
    assert claim.curve
    assert other.curve
    if other.curve.beyond is not None:  # zeros ended that one, and not the decision
        return claim
    kept = np.isclose(np.array(claim.curve.n)[:, None], other.curve.n, atol=0).any(axis=1)
    if kept.sum() < min(len(claim.curve.n), len(other.curve.n), MIN_CHECKPOINTS):
        return claim
    numbers = {name: np.array(getattr(claim.curve, name))[kept] for name in ("n", "logs")}
    numbers["covariance"] = np.array(claim.curve.covariance)[np.ix_(kept, kept)]
    curve = claim.curve.model_copy(update={name: x.tolist() for name, x in numbers.items()})
    return claim.model_copy(update={"curve": curve})


def _obstacle(claim: ClaimRecord, earlier: ClaimRecord) -> tuple[str, str] | None:
    """Say what prevents a comparison, and why. A guard that cannot compare must fail."""
    new, old = claim.curve, earlier.curve
    # A quantile bears a few failures, and they count against it, so those can be pinned.
    if claim.failed_runs and not (earlier.failed_runs and old):
        return "runs", f"{counted(claim.failed_runs, 'run')} failed, so it cannot be compared."
    if not (new and old):
        lacking = "This run" if old else "The baseline"
        words = f"{lacking} has no curve for it, so the two cannot be compared."
        return ("range", words) if new or old else None
    points = min(len(new.n), len(old.n))
    is_alike = new.statistic == old.statistic or new.runs == old.runs == 1
    if not (is_alike and np.allclose(new.n[:points], old.n[:points], atol=0)):
        words = "Its grid or statistic is not the baseline's, so the two cannot be compared."
        return "setting", words
    if points < len(old.n) and not _just_vanished(new, old):
        ends = f"Its curve ends at {number(new.n[-1])}, and the baseline's at {number(old.n[-1])}"
        return "range", f"{ends}, so the rest cannot be compared."
    return None


def _just_vanished(new: StoredCurve, old: StoredCurve) -> bool:
    """Where nearly all runs have reached zero, the seed decides if the last checkpoint counts."""
    is_thin = len(old.n) == len(new.n) + 1 and old.covariance[-1][-1] >= THIN_VARIANCE
    return is_thin and new.beyond is not None and new.beyond <= math.exp(old.logs[-2])


def _changes(identifier: str, new: StoredCurve, old: StoredCurve, alpha: float) -> Iterator[Change]:
    points = min(len(new.n), len(old.n))
    first, contrasts = window_start(points), []
    level = 1.0 * (np.arange(points) >= first)
    if points > 1:
        margin = SLOPE_MARGIN * (1 if points >= MIN_CHECKPOINTS else 2)
        contrasts.append(("slope", slope_weights(np.log(new.n[:points]), first), margin))
    window = f"Over the last {counted(int(level.sum()), 'checkpoint')}"
    subject = "curve" if new.statistic == "exact" else new.statistic
    for aspect, weights, margin in [*contrasts, ("level", level / level.sum(), LEVEL_MARGIN)]:
        size, error, degrees = _difference(weights, new, old)
        # Two aspects, in two directions. Written so that a NaN fails.
        if not abs(size) - t_quantile(degrees, alpha / 4) * error <= margin:
            factor = math.exp(min(size, 700))
            amount = f"{size:+.3f}" if aspect == "slope" else f"a factor of {factor:.3g}"
            yield Change(
                id=identifier,
                aspect=aspect,
                direction="worse" if size > 0 else "better",
                size=size,
                words=f"{window}, the {aspect} of the {subject} changed by {amount}.",
            )


def _difference(weights: Floats, new: StoredCurve, old: StoredCurve) -> tuple[float, float, float]:
    """Give the difference, its standard error, and Satterthwaite's degrees of freedom."""
    used = slice(len(weights))
    values = [weights @ curve.logs[used] for curve in (new, old)]
    variances = np.array(
        [weights @ np.array(c.covariance)[used, used] @ weights for c in (new, old)]
    )
    variances = np.maximum(variances, 1e-30)
    degrees = variances.sum() ** 2 / np.sum(
        variances**2 / np.maximum([new.runs - 1, old.runs - 1], 1)
    )
    return float(values[0] - values[1]), math.sqrt(variances.sum()), float(degrees)


def pinned(results: Results, earlier: Results | None) -> Results:
    """Make a baseline without figures, reasons or idle digits.

    Claims that these results lack stay as they were.
    """
    if wrong := [c.id for c in results.claims if c.status in ("unexpected", "error")]:
        raise ValueError(f"cannot pin results in which {wrong[0]} is unexpected or an error")
    replaced = {old for claim in results.claims for old in claim.replaces}
    current = [claim for claim in (earlier.claims if earlier else ()) if claim.id not in replaced]
    claims = {claim.id: claim for claim in (*current, *map(_bare, results.claims))}
    families = (earlier.families if earlier else {}) | results.families
    kept = {"claims": [*claims.values()], "families": families, "exhibits": [], "comparison": None}
    return results.model_copy(update=kept | {"main_results": []})


def _bare(claim: ClaimRecord) -> ClaimRecord:
    dropped = {"panels": [], "reason": "", "control_reason": ""}
    parts = {axis: part.model_copy(update=_rounded(part)) for axis, part in claim.parts.items()}
    return claim.model_copy(update=dropped | _rounded(claim) | {"parts": parts})


def _rounded(record: ClaimRecord | PartRecord) -> dict[str, Any]:
    slope, interval, curve = record.slope, record.interval, record.curve
    return {
        "slope": slope and round(slope, DECIMALS),
        "interval": interval and tuple(round(end, DECIMALS) for end in interval),
        "curve": curve and _rounded_curve(curve),
    }


def _rounded_curve(curve: StoredCurve) -> StoredCurve:
    numbers = {
        "n": [float(f"{n:.7g}") for n in curve.n],  # grids are compared to 5 digits
        "logs": [round(value, DECIMALS) for value in curve.logs],
        "covariance": _rounded_covariance(np.array(curve.covariance)).tolist(),
    }
    return curve.model_copy(update=numbers)


def _rounded_covariance(exact: Floats) -> Floats:
    """Round to the fewest digits that keep the variance of every weighted sum within 2%.

    No fixed number would do: on a smooth curve, a slope's variance is a small difference of
    large covariances. A variance below the rounding of the logs does not count.
    """
    allowed = 0.02 * exact + 10.0 ** (-2 * DECIMALS) * np.eye(len(exact))
    for digits in range(2, 6):
        short = np.array([[float(f"{value:.{digits}g}") for value in row] for row in exact])
        if all(np.linalg.eigvalsh(allowed + sign * (short - exact))[0] >= 0 for sign in (1, -1)):
            return short
    return exact
