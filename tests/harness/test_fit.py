import json
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ratecheck.harness import check_rate, fit_rate
from ratecheck.harness.readers import formats

N = np.geomspace(10, 1e5, 17).round()
ERRORS = (N**-0.5 * np.random.default_rng(0).lognormal(0, 0.2, (20, 17))).round(8)
LONG = pd.DataFrame(
    {"run": np.repeat(range(20), 17), "n": np.tile(N, 20).astype(int), "error": ERRORS.ravel()}
)
CSV = LONG.to_csv(index=False)
CLAIM = "O(n^-1/2)"
EXPECTED = check_rate(N, ERRORS, CLAIM)


def text(content, name="runs.csv", encoding="utf-8"):
    return lambda folder: (folder / name).write_text(content, encoding=encoding)


def files(groups):
    return lambda folder: [
        part.to_csv(folder / f"part_{i}.csv", index=False) for i, part in enumerate(groups)
    ]


SAVED_AS = {
    "csv": text(CSV),
    "tsv": text(CSV.replace(",", "\t"), "runs.tsv"),
    "spaces": text(CSV.replace(",", "  "), "runs.txt"),
    "german": text(CSV.replace(",", ";").replace(".", ","), encoding="utf-8-sig"),
    "quoted commas": text(re.sub(r"(\d)\.(\d+)", r'"\1,\2"', CSV)),
    "title and gaps": text("My study, take 2\n\n" + CSV.upper().replace("\n5,", "\n,,\n\n5,")),
    "other names": text(CSV.replace("run,n,error", "Seed, Evaluations, Simple Regret")),
    "wordy title": text("Sphere, HOO, final\nRuns,20,\n# " + CSV),
    "twice over": text(pd.concat([LONG, LONG])[["n", "error"]].to_csv(index=False)),
    "rows by budget": text(
        LONG.sort_values("n", kind="stable")[["n", "error"]].to_csv(index=False)
    ),
    "unmeasured rows": text(
        pd.concat([LONG, LONG[LONG.n == 10].assign(n=11, error=None)]).to_csv()
    ),
    "index": text(LONG.to_csv()),
    "shuffled": text(LONG.sample(frac=1, random_state=0).to_csv(index=False)),
    "no run column": text(LONG[["n", "error"]].to_csv(index=False)),
    "run columns": text(pd.DataFrame(ERRORS.T, pd.Index(N, name="n")).add_prefix("run_").to_csv()),
    "run rows": text(pd.DataFrame(ERRORS, columns=N.astype(int)).rename_axis("seed").to_csv()),
    "wrapped header": text(pd.DataFrame(ERRORS, columns=N).rename_axis("random\nstate").to_csv()),
    "jsonl": text(LONG.to_json(orient="records", lines=True), "runs.jsonl"),
    "xlsx": lambda folder: LONG.to_excel(folder / "runs.xlsx", index=False, startrow=2),
    "parquet": lambda folder: LONG.to_parquet(folder / "runs.parquet"),
    "a file a run": files([part[["n", "error"]] for _, part in LONG.groupby("run")]),
    "overlapping shards": files([LONG[:200], LONG[150:], LONG[150:]]),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_form_gives_the_arrays_result(form, tmp_path):
    SAVED_AS[form](tmp_path)
    result = fit_rate(tmp_path, CLAIM)
    assert result.verdict == EXPECTED.verdict == "consistent"
    assert (result.slope, *result.interval) == pytest.approx((EXPECTED.slope, *EXPECTED.interval))


@settings(max_examples=20)
@given(st.integers(0, 999), st.floats(-2, 1))
def test_irregular_checkpoints_keep_an_exact_power_law(seed, power):
    rng = np.random.default_rng(seed)
    n = np.concatenate(
        [[5, *np.exp(rng.uniform(2, 9, 30)), rng.uniform(9e3, 1e4)] for _ in range(8)]
    )
    run = np.repeat(range(8), 32)
    result = fit_rate(pd.DataFrame({"run": run, "n": n, "loss": (1 + run) * n**power}))
    assert result.slope == pytest.approx(power, abs=1e-9)


def test_independent_rows_may_differ_in_number():
    rows = LONG.assign(run=range(len(LONG))).sample(frac=0.8, random_state=0)
    result = fit_rate(rows, CLAIM)
    assert result.verdict == "consistent"
    assert "independent runs" in " ".join(result.groups[""].notes)


def test_a_cost_is_read_against_the_inverse_precision():
    costs = pd.DataFrame({"seed": LONG.run, "eps": 1 / LONG.n, "evaluations": LONG.error**-2})
    assert fit_rate(costs).slope == pytest.approx(1, abs=0.05)


def test_a_failed_run_is_counted_and_withholds_the_verdict():
    result = fit_rate(LONG.assign(error=LONG.error.mask((LONG.run == 3) & (LONG.n > 5000))), CLAIM)
    assert result.verdict == "inconclusive"
    assert "1 run failed" in " ".join(result.groups[""].notes)


def test_one_run_has_a_slope_and_nothing_more():
    result = fit_rate(LONG[LONG.run == 0], CLAIM)
    assert (result.verdict, result.interval) == ("inconclusive", None)
    assert result.slope == pytest.approx(np.polyfit(np.log(N[8:]), np.log(ERRORS[0, 8:]), 1)[0])


@pytest.mark.parametrize(
    ("save", "message"),
    [
        (text(CSV.replace("\n0,18,", "\n0,many,")), r"runs.csv, line 3, column 'n': 'many' is not"),
        (text(CSV.replace("\n0,18,", "\n0,18,1,")), "line 3: more cells"),
        (text(CSV.replace("\n0,18,", "\n0,10,")), "line 2 and .*line 3 give one run two values"),
        (text(LONG.assign(n=LONG.n.map("{:,}".format)).to_csv(sep=";")), "thousands separator"),
        (text('seed,10,100,"1,000","10,000"\n0,4,3,2,1\n1,5,3,2,1'), "thousands separator"),
        (text(CSV.replace("n,error", "x,z")), "with --x; its columns are run, x, z"),
        (text(CSV.replace("error", "log_error")), "with --y"),
        (files([LONG, LONG.rename(columns={"error": "loss"})]), "gives n and error, but"),
        (text("run,n,error\n"), "no rows"),
        (text(""), "no table"),
        (text(CSV, encoding="utf-16"), "not UTF-8"),
        (text(CSV, "runs.xlsx"), "runs.xlsx"),
        (text('{"n": 1}\n{', "runs.jsonl"), "line 2: not JSON"),
    ],
)
def test_an_error_names_the_place_and_the_cause(save, message, tmp_path):
    save(tmp_path)
    with pytest.raises(ValueError, match=message):
        fit_rate(tmp_path)


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(formats.MAX_BYTES + 1)
    with pytest.raises(ValueError, match="limit"):
        fit_rate(tmp_path)


def test_groups_are_compared_and_their_names_stay_text(ratecheck, tmp_path):
    names = ["=cmd|<b>$\\x", "slow"]
    groups = [LONG.assign(who=names[0]), LONG.assign(who="slow", error=LONG.error * LONG.n**0.4)]
    pd.concat(groups).to_csv(tmp_path / "runs.csv", index=False)
    done = ratecheck("fit", "runs.csv", "--by", "who", "--claim", CLAIM, "--json", "--out", "out")
    verdicts = {name: fit["verdict"] for name, fit in json.loads(done.stdout)["groups"].items()}
    assert (done.returncode, verdicts) == (1, {names[0]: "consistent", "slow": "violated"})
    escaped = {
        "index.html": "&lt;b&gt;",
        "fit.md": r"\|\<b\>\$",
        "fit.csv": "'=cmd",
        "fit.tex": r"\textbackslash",
    }
    for name, fragment in escaped.items():
        assert fragment in (tmp_path / "out" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("order", ["run", "n"])
def test_crashes_are_not_hidden_by_a_missing_run_column(order):
    rows = LONG[(LONG.run < 10) | (LONG.n < 5000)].sort_values(order, kind="stable")
    assert fit_rate(rows[["n", "error"]], CLAIM).verdict == "inconclusive"


def test_files_of_failed_runs_are_no_copies(tmp_path):
    rows = LONG.assign(error=LONG.error.mask(LONG.run < 12))
    files([part[["n", "error"]] for _, part in rows.groupby("run")])(tmp_path)
    assert "12 runs failed" in " ".join(fit_rate(tmp_path).groups[""].notes)
