"""Draw the picture of docs/method.md, from the model's own output on one simulated curve."""

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from ratecheck.harness.checks.model import fit
from ratecheck.harness.checks.thresholds import RANDOM

BLUE, GREEN, RED = "#0072b2", "#009e73", "#d55e00"


def main() -> None:
    n, runs = np.geomspace(10, 1e5, 17), 100
    values = (n**-0.5 + 10 / n) * np.random.default_rng(0).lognormal(0, 0.1, (runs, len(n)))
    means = values.mean(axis=0)
    x, y = np.log(n), np.log(means * n**0.5)
    slope = fit(x, y, np.diag((values / means).var(axis=0, ddof=1) / runs), runs)

    figure = Figure(figsize=(9, 2.8), layout="constrained")
    curve, local, law = figure.subplots(1, 3)
    curve.loglog(n, means, "o", color=BLUE, markersize=3, label="mean of the runs")
    curve.loglog(n, n**-0.5, color="black", linewidth=1, label="the claim, 1/√n")
    curve.set(xlabel="n", title="1. The curve")
    local.semilogx(np.sqrt(n[1:] * n[:-1]), np.diff(y) / np.diff(x), "o", color=BLUE, markersize=3)
    local.axhline(0, color="black", linewidth=1)
    local.set(xlabel="n", ylabel="slope minus the claimed one", title="2. Its local excess")
    levels = np.linspace(-0.12, 0.32, 200)
    law.plot(levels, -np.gradient([slope.above(level) for level in levels], levels), color=BLUE)
    law.axvline(RANDOM.tolerance, color=RED, linestyle="--", label="violated if\nsurely above")
    law.axvline(RANDOM.resolution, color=GREEN, linestyle=":", label="passes if\nsurely below")
    law.set(xlabel="excess", ylabel="probability density", yticks=[], title="3. Where it ends")
    curve.legend(frameon=False, fontsize=8)
    law.legend(frameon=False, fontsize=8, loc="upper right", handlelength=1.2)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "model"}):
        figure.savefig("docs/gallery/model.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
