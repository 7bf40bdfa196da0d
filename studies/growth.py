"""Judge from asv's results how the kernels' times grow, and add that to a night's report."""

import re
import sys
from functools import partial
from pathlib import Path

import numpy as np

from ratecheck import fit_rate
from ratecheck.harness.checks.thresholds import TIMING
from ratecheck.harness.claims.records import id_of, record_of
from ratecheck.harness.core.stored import ClaimRecord, load_results
from ratecheck.harness.report.write import write_report
from ratecheck.harness.runner.workers import Workers

# Each benchmark, with the parameter that is its size and the bound on its time.
CLAIMS = {
    "bandits.Hoo.time_run": ("rounds", "O(n log n)"),
    "bandits.Policies.time_ucb_1e6_pulls": ("arms", "O(sqrt(n))"),
    "bandits.Policies.time_ucb_tuned_1e4_pulls": ("arms", "O(n)"),
    "learning.Baal.time_query": ("walks", "O(n)"),
    "learning.Batches.time_three_rounds": ("size", "O(n)"),
    "learning.Flights.time_polytope": ("samples", "O(n)"),
    "learning.Qbc.time_20_queries": ("candidates", "O(n)"),
    "optimizers.Hct.time_run": ("rounds", "O(n)"),
    "optimizers.Optimizers.time_run": ("evaluations", "O(n)"),
    "optimizers.Ouct.time_query": ("simulations", "O(n)"),
    "races.OneByOne.time_race": ("evaluations", "O(n)"),
    "reading.Csv.time_fit": ("rows", "O(n)"),
    "reading.WideCsv.time_fit": ("columns", "O(n)"),
}


def judged(timings: Path) -> list[ClaimRecord]:
    records = []
    for benchmark, (size, claim) in CLAIMS.items():
        for name, result in fit_rate(timings, claim, x=size, y=benchmark).groups.items():
            short = re.sub("[ =]", "-", re.sub(r", |\.time_", ".", name.partition(".")[2])).lower()
            about = {
                "statement": f"The time of {name} is {claim}, where n is the {size}.",
                "command": f"make bench ARGS='--bench {benchmark}'",
            }
            # A new square may show in the last step alone, or make that time out.
            has_failed = result.measured and np.isinf(result.measured.values).any()
            if result.cause and (has_failed or (result.excess or [0])[0] > TIMING.tolerance):
                about["verdict"] = "error"
            records.append(record_of(result, id_of("growth", short), "The asv benchmarks", **about))
    return records


def main(report: Path, machine: Path) -> int:
    """Give 1 if a running time has outgrown its bound."""
    night = load_results(report / "results.json")
    records = judged(max(machine.glob("*-*.json"), key=lambda path: path.stat().st_mtime))
    claims = [*(claim for claim in night.claims if not claim.id.startswith("growth/")), *records]
    families = night.families | {"growth": "How the kernels' running times grow"}
    with Workers(None, None) as workers:
        night = night.model_copy(update={"claims": claims, "families": families})
        write_report(night, report, partial(workers.map, "Drawing"))
    for record in records:
        print(record.id, record.verdict)
    return int(any(record.verdict in ("violated", "error") for record in records))


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
