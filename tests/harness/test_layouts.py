"""Arrays, training logs and printed tables, as people have them; and what is asked about."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ratecheck import check_rate, fit_rate
from ratecheck.harness.readers.names import kinds_of

T = np.arange(1, 301)
REGRET = np.cumsum(np.random.default_rng(0).random((12, 300)) < 3 / np.sqrt(T), axis=1)
SLOPE = check_rate(T, REGRET).slope
N = 16 * 2 ** np.arange(7)
LOSS = np.random.default_rng(1).lognormal(0, 0.05, (10, 300)) / np.sqrt(T)


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    with open(name, "w", encoding="utf-8") as file:
        file.write(text)
    return name


def slopes(result):
    return {name: round(group.slope, 2) for name, group in result.groups.items()}


def long(values, **columns):
    runs, steps = values.shape
    rows = {"seed": np.repeat(range(runs), steps), "step": np.tile(T[:steps], runs)}
    return pd.DataFrame(rows | {"loss": values.ravel()}).assign(**columns)


MATRICES = {
    "a.npy": lambda name, cells: np.save(name, cells),
    "a.npz": lambda name, cells: np.savez(name, cells),
    "beside steps.npz": lambda name, cells: np.savez_compressed(name, t=T, regret=cells, arms=5),
    "spaces.txt": lambda name, cells: np.savetxt(name, cells),
    "commas.csv": lambda name, cells: np.savetxt(name, cells, fmt="%d", delimiter=","),
    "pandas.csv": lambda name, cells: pd.DataFrame(cells).to_csv(name),
    "no index.csv": lambda name, cells: pd.DataFrame(cells).to_csv(name, index=False),
    "bare.xlsx": lambda name, cells: pd.DataFrame(cells).to_excel(name, index=False, header=False),
}


@pytest.mark.parametrize("name", MATRICES)
@pytest.mark.parametrize("way", ["rows", "columns"])
def test_a_matrix_gives_the_arrays_slope_either_way(name, way):
    MATRICES[name](name, REGRET if way == "rows" else REGRET.T)
    given = {} if "steps" in name else {"checkpoints": "1,2,3,...", "runs_in": way}
    for result in (fit_rate(name, **given), fit_rate(name, checkpoints=T)):
        assert (result.runs, result.slope) == (12, pytest.approx(SLOPE))
        assert f"a run in each {way[:-1]}" in result.notes[1]


@settings(max_examples=20)
@given(st.integers(2, 60), st.integers(4, 60), st.integers(0, 99), st.sampled_from([-1, 0, 0.5]))
def test_nothing_about_a_bare_matrix_is_guessed(runs, steps, seed, power):
    cells = np.random.default_rng(seed).lognormal(0, 0.3, (runs, steps)) * T[:steps] ** float(power)
    np.save("a.npy", cells)
    with pytest.raises(ValueError, match=f"--runs-in rows for {runs} runs, or --runs-in columns"):
        fit_rate("a.npy", checkpoints="1,2,3,...")
    with pytest.raises(ValueError, match="Give --checkpoints"):
        fit_rate("a.npy", runs_in="rows")


@pytest.mark.parametrize(
    ("given", "n"),
    [
        ("10,20,50,100", [10, 20, 50, 100]),
        ("10, 20, 30,...", [10, 20, 30, 40]),
        ("1,1/2,1/4,...", [1, 0.5, 0.25, 0.125]),
        ("10:1e4", [10, 100, 1000, 1e4]),
        (range(2, 6), [2, 3, 4, 5]),
    ],
)
def test_checkpoints_are_given_as_a_list_or_a_rule(given, n):
    np.save("a.npy", [4.0, 3.0, 2.0, 1.0])
    rows = fit_rate("a.npy", checkpoints=given, exact=True).data
    assert rows.sort_values("value", ascending=False).iloc[:, 1].tolist() == pytest.approx(n)


@pytest.mark.parametrize(
    "given", ["1,2,...", "1,2,5,...", "1,2,3", "0:9", "a", "1,1,2,3", "", [-1]]
)
def test_checkpoints_that_do_not_fit_are_refused(given):
    np.save("a.npy", [4.0, 3.0, 2.0, 1.0])
    with pytest.raises(ValueError, match="Give --checkpoints"):
        fit_rate("a.npy", checkpoints=given, exact=True)


def test_a_first_row_or_column_of_checkpoints_is_no_run():
    errors = LOSS[:, :7] * np.sqrt(T[:7]) / N
    np.savetxt("columns.txt", np.column_stack([N, errors.T]))
    np.savetxt("rows.csv", np.vstack([N, errors]), delimiter=",")
    pd.DataFrame(errors.T, N).to_csv("index.csv")
    for result in (
        fit_rate("columns.txt", checkpoints="first", runs_in="columns"),
        fit_rate("columns.txt", x="1", runs_in="columns"),
        fit_rate("rows.csv", checkpoints="first", runs_in="rows"),
        fit_rate("rows.csv", checkpoints=N),
        fit_rate("index.csv", runs_in="columns"),
    ):
        assert (result.runs, result.slope) == (10, pytest.approx(check_rate(N, errors).slope))


def test_a_file_for_each_run_and_an_array_for_each_algorithm(tmp_path):
    for seed, run in enumerate(REGRET):
        np.save(f"seed{seed}.npy", run)
    assert fit_rate(".", checkpoints=T).slope == pytest.approx(SLOPE)
    np.savetxt("one.txt", T**-0.5)
    assert fit_rate("one.txt", checkpoints=T).slope == pytest.approx(-0.5)
    np.savez("both.npz", t=T, ucb=REGRET, greedy=(REGRET * T**0.4).T)
    assert slopes(fit_rate("both.npz")) == {"ucb": round(SLOPE, 2), "greedy": round(SLOPE + 0.4, 2)}


class Trap:
    def __reduce__(self):
        return open, ("unpickled", "w")


@pytest.mark.parametrize(
    ("name", "save", "words"),
    [
        ("a.npy", lambda name: np.save(name, np.array([Trap(), Trap()])), "never unpickled"),
        ("a.npz", lambda name: np.savez(name, a=np.array([Trap(), Trap()])), "never unpickled"),
        ("b.npy", lambda name: pickle.dump(Trap(), open(name, "wb")), "never unpickled"),  # noqa: SIM115
        ("c.npy", lambda name: np.save(name, np.ones((3, 4, 5))), "one matrix for each setting"),
        ("d.npy", lambda name: write(name, ""), "d.npy"),
        ("e.npz", lambda name: np.savez(name, n=N, error=LOSS), "no checkpoints that fit"),
        ("f.npz", lambda name: np.savez(name, sizes=T, error=LOSS), "--x, such as sizes"),
        (
            "g.txt",
            lambda name: np.savetxt(name, np.column_stack([N, 1 / N, N**-2.0])),
            "--x 1 --y 2,3",
        ),
    ],
)
def test_what_cannot_be_read_as_an_array_is_named(name, save, words, tmp_path):
    save(name)
    with pytest.raises(ValueError, match=words):
        fit_rate(name)
    assert not (tmp_path / "unpickled").exists()


def printed(header, row, first="-", footer=""):
    rows = (
        row.format(n=n, a=1 / n, b=n**-2.0, p="1.00" if i else first, q="2.00" if i else first)
        for i, n in enumerate(N)
    )
    return "\n".join([header, *rows, footer])


PRINTED = {
    "commas": printed("N,L1,L2", "{n},{a},{b}"),
    "orders twice": printed("N,L1,order,L2,order", "{n},{a},{p},{b},{q}", ""),
    "spaces": printed(
        "Poisson, P1 elements\n   N  L1  rate  L2  rate\n" + "-" * 30,
        "{n:5} {a:.4e} {p} {b:.4e} {q}",
        footer="Overall order: 2.0",
    ),
    "empty first orders": printed(
        "    N         L1  EOC         L2  EOC", "{n:5} {a:.4e} {p:>4} {b:.4e} {q:>4}", ""
    ),
    "one name over two columns": printed(
        "    N       L1              L2", "{n:5} {a:.4e} {p:>4} {b:.4e} {q:>4}"
    ),
    "markdown": printed(
        "| N | L1 | order | L2 | order |\n|--:|---|---|---|---|",
        "| {n} | {a} | {p} | {b} | {q} |",
        "",
    ),
    "boxes": printed(
        "┌───┬───┐\n│ N │ L1 │ L2 │\n├───┼───┤", "│ {n} │ {a} │ {b} │", footer="└───┴───┘"
    ),
    "quoted": printed('"N" "L1" "L2"', "{n} {a} {b}"),
    "comment": printed("# N L1 L2", "{n} {a} {b}"),
    "latex": printed(
        "\\begin{tabular}{lll}\n$N$ & L1 & L2 \\\\\n\\hline",
        "{n} & {a} & {b} \\\\",
        footer="\\end{tabular}",
    ),
    "rules in the rows": printed(
        "\\hline N & L1 & L2 \\\\", "\\hline {n} & {a} & {b} \\\\ \\hline"
    ),
    "powers of ten": printed("N & L1 & L2", "{n} & ${a:.4e}$ & {b}").replace("e-0", r"\times 10^-"),
    "orders in brackets": printed("| N | L1 | L2 |", "| {n} | {a} ({p}) | {b} ({q}) |"),
    "named numbers": printed("", "N={n} L1: {a} L2 = {b}"),
    "footer": printed("N L1 L2", "{n} {a} {b}", footer="slope 1.00 2.00"),
    "total in a level": printed("level,N,L1,L2", "0,{n},{a},{b}", footer="Total,9999,1,1"),
    "fortran": printed("N L1 L2", "{n} {a:.4E} {b:.4E}").replace("E-", "D-"),
    "Julia": printed(
        "7×3 DataFrame\n Row │ N  L1  L2\n     │ Int64  Float64  Float64\n─────┼────",
        "   1 │ {n}  {a}  {b}",
    ),
    "pandas": str(pd.DataFrame({"N": N, "L1": 1 / N, "L2": N**-2.0})),
    "polars": printed(
        "shape: (7, 3)\n│ N ┆ L1 ┆ L2 │\n│ --- ┆ --- ┆ --- │\n│ i64 ┆ f64 ┆ f64 │",
        "│ {n} ┆ {a} ┆ {b} │",
    ),
    "total": printed("N,L1,L2", "{n},{a},{b}", footer="Total,1,1"),
}


@pytest.mark.parametrize("form", PRINTED)
def test_each_norm_of_a_printed_table_gets_its_slope(form):
    assert slopes(fit_rate(write("table.txt", PRINTED[form]))) == {"L1": -1, "L2": -2}


def test_names_with_spaces_and_steps_as_fractions():
    text = printed(
        "     h    L2 error  order    H1 error  order",
        "1/{n:<4}  {b:.4e}   {q:>4}  {a:.4e}   {p:>4}",
    )
    result = fit_rate(write("table.txt", text), "O(h^2)", exact=True)
    assert {name: group.verdict for name, group in result.groups.items()} == {
        "L2 error": "consistent",
        "H1 error": "violated",
    }


def test_several_tables_in_one_file_are_told_apart_by_their_titles():
    first, second = (
        printed(f"{title}\nN error", row)
        for title, row in [("Upwind scheme", "{n} {a}"), ("Central", "{n} {b}")]
    )
    assert slopes(fit_rate(write("out.txt", first + second))) == {
        "Upwind scheme": -1,
        "Central": -2,
    }


def test_of_different_tables_the_one_with_the_named_columns_is_read():
    costs = "eps value cost N_l\n0.1 2.1 300 41 20 9\n0.2 2.2 64 10 5\n"
    levels = printed("*** study ***\nl bias spread", "{n} {a} {b}", footer="alpha = 1.0 (order)\n")
    for text in (costs + levels, levels + costs):
        assert fit_rate(write("a.txt", text), x="l", y="spread").slope == pytest.approx(-2)
        with pytest.raises(ValueError, match="several tables"):
            fit_rate("a.txt")


def test_a_table_in_which_each_row_halves_h_needs_only_the_checkpoints():
    write("a.txt", printed("density\nerror EOC", "{b} {q}", footer="mean 2.00"))
    with pytest.raises(ValueError, match="--checkpoints"):
        fit_rate("a.txt")
    assert fit_rate("a.txt", "Theta(h^2)", checkpoints="1,1/2,1/4,...", exact=True)


def test_a_solvers_own_layout_is_named():
    with pytest.raises(ValueError, match=r"Tecplot.*Save it as CSV"):
        fit_rate(write("a.dat", printed('variables="N","L1"\nzone t="A"', "{n} {a}")))


@pytest.mark.parametrize("bad", ["nan", "inf"])
@pytest.mark.parametrize("form", ["{h} {error}", "h={h} error={error}"])
def test_a_solver_that_fails_at_its_smallest_steps_does_not_pass(bad, form):
    rows = [form.format(h=h, error=h * h if h > 0.01 else bad) for h in 0.5 ** np.arange(2, 10)]
    write("a.txt", "\n".join(["h error"] * ("=" not in form) + rows))
    assert fit_rate("a.txt", "O(h^2)", exact=True).cause == "range-cut"


@pytest.mark.parametrize("is_wide", [False, True])
def test_random_runs_that_all_fail_at_the_smallest_steps_do_not_pass(is_wide):
    h = np.geomspace(0.5, 1e-4, 17)
    errors = np.where(h < 1e-3, np.nan, h * LOSS[:, :17] * np.sqrt(T[:17]))
    rows = pd.DataFrame(errors.T).add_prefix("run_").assign(h=h)
    rows = rows if is_wide else rows.melt("h", var_name="run", value_name="error")
    assert fit_rate(rows, "O(h)").cause == "range-cut"


@pytest.mark.parametrize("end", [0.3, 0.55, 0.9])
def test_one_run_that_dies_hides_nothing_of_the_others(end):
    rng, runs = np.random.default_rng(0), []
    for seed in range(20):
        n = np.unique([*rng.integers(1, 1e5, 300), *range(1, 30), 1e5])
        n = n[n <= 1e5 * (1 if seed else end)]
        loss = n**-0.5 * np.maximum(1, n / (1e5 * end)) ** 30 * rng.lognormal(0, 0.1, len(n))
        runs.append(pd.DataFrame({"seed": seed, "step": n, "loss": loss}))
    assert not fit_rate(pd.concat(runs), "O(n^-1/2)")
    assert not fit_rate(pd.concat(runs), "O(n^-1/2)", planned_stops=True)


def test_with_an_optimum_the_words_and_the_figure_speak_of_the_gap():
    rows = long(1 - LOSS).rename(columns={"loss": "accuracy"})
    result = fit_rate(rows, y="accuracy", maximize=True, optimum=1)
    assert "gap in accuracy falls" in result.reason
    assert result.panels[0].y_label == "gap in accuracy"
    assert check_rate(T, 1 + LOSS, optimum=1).panels[0].y_label == "gap in value"


def test_with_an_unknown_limit_nobody_is_ahead():
    h = 1 / N
    rows = pd.DataFrame({"h": [*h, *h], "value": [*(1 + h * h), *(1 - h)]})
    result = fit_rate(
        rows.assign(method=np.repeat(["fine", "crude"], 7)), exact=True, optimum="unknown"
    )
    assert result.groups["crude"].standing.ahead is None


@pytest.mark.parametrize("line", ["1," * 300_000, "1" * 10**7, "1 " * 5 * 10**6], ids=len)
def test_a_huge_line_is_refused(line):
    with pytest.raises(ValueError, match="line 2 is over the limit"):
        fit_rate(write("a.csv", "seed,n,error\n" + line))


def two_curves(column, values, x="n"):
    rows = [(value, n, float(n) ** -k) for k, value in enumerate(values, 1) for n in N]
    return pd.DataFrame(rows, columns=[column, x, "max_err"])


def test_a_column_of_words_that_changes_with_the_curve_names_it():
    assert slopes(fit_rate(two_curves("flux", ["upwind", "central"]))) == {
        "upwind": -1,
        "central": -2,
    }
    assert slopes(fit_rate(two_curves("precision", ["single", "double"]))) == {
        "single": -1,
        "double": -2,
    }
    steps = two_curves("stepper", ["Euler", "Heun"], "h").assign(h=lambda rows: 1 / rows.h)
    assert slopes(fit_rate(steps)) == {"Euler": 1, "Heun": 2}


def files(**tables):
    for name, table in tables.items():
        table.to_csv(f"{name}.csv", index=False)
    return "."


def one(index, power=0.0):
    return long(LOSS[index : index + 1] * T**power).drop(columns="seed")


BOTH = long(LOSS * T ** np.repeat([[0.0], [-0.5]], 5, axis=0))
LR = np.repeat([0.1, 0.01], len(BOTH) // 2)
DOUBTFUL = {
    "a degree": (lambda: two_curves("degree", [1, 2]), "degree"),
    "interleaved": (lambda: two_curves("flux", ["a", "b"]).sort_values("n"), "flux"),
    "unique seeds": (lambda: BOTH.assign(lr=LR), "lr"),
    "shared seeds": (lambda: BOTH.assign(lr=LR, seed=BOTH.seed % 5), "lr"),
    "a setting in each file": (
        lambda: files(**{f"run{i}": one(i, -(i % 2) / 2).assign(lr=i % 2) for i in range(6)}),
        "lr",
    ),
    "names of files": (lambda: files(adam=one(0), sgd=one(1, -0.5)), "file"),
    "numbered files": (
        lambda: files(
            degree_1=long(LOSS), degree_2=long(LOSS * T**-0.5, seed=lambda r: r.seed + 10)
        ),
        "file",
    ),
    "nested settings": (lambda: lightning_folders("optimizer:\n  lr: {}"), "hparams.optimizer.lr"),
    "listed settings": (lambda: lightning_folders("lrs: !!python/tuple\n- {}"), "hparams.lrs.0"),
    "kinds of files": (
        lambda: files(**{f"lr0.{1 + i % 2}_seed{i}": one(i, -(i % 2) / 2) for i in range(10)}),
        "file-pattern",
    ),
    "kinds of runs": (
        lambda: BOTH.assign(seed=[f"{'ab'[s // 5]}-{s}" for s in BOTH.seed]),
        "run-pattern",
    ),
    "a setting for each run": (lambda: BOTH.assign(lr=LR)[BOTH.seed % 5 == 0], "lr"),
    "Lightning's settings": (lambda: lightning_folders(), "hparams.lr"),
    "archives of arrays": (lambda: archives_of_arrays(), "file"),
    "an index of names": (
        lambda: files(a=pd.DataFrame([1 / N, N**-2.0], ["a", "b"], N).reset_index(names="")),
        "run-pattern",
    ),
    "rows of a matrix": (
        lambda: pd.DataFrame(BOTH.loss.to_numpy().reshape(10, -1), columns=10 * T).assign(
            lr=LR[::300]
        ),
        "lr",
    ),
}


@pytest.mark.parametrize("case", DOUBTFUL)
def test_what_a_file_tells_apart_is_not_pooled_and_the_flag_that_is_named_works(case):
    make, column = DOUBTFUL[case]
    with pytest.raises(ValueError, match=f"--by {column} "):
        fit_rate(source := make())
    steep, flat = sorted(group.slope for group in fit_rate(source, by=column).groups.values())
    assert steep == pytest.approx(2 * flat, abs=0.1)
    if case != "shared seeds":
        assert len(fit_rate(source, by="none").groups) == 1


def test_columns_that_tell_nothing_apart_raise_no_question():
    rows = long(
        LOSS,
        host="a",
        started=lambda r: 7.5 * r.seed,
        epoch=lambda r: r.step // 10,
        seconds=lambda r: r.index / 9,
    )
    assert fit_rate(rows).slope == fit_rate(long(LOSS)).slope
    assert (
        fit_rate(rows.assign(seed=[f"{s * 7919:x}z{'qw'[s % 2] * s}" for s in rows.seed])).runs
        == 10
    )


WORDS = ["sunny", "vague", "royal", "lunar", "sunny", "quiet", "rapid", "noble", "brisk"]
KINDS = [
    (["out/run_12.csv", "out/run_7.csv"], ["out/run_*.csv"]),
    (["version_3/a.csv", "version_4/a.csv"], ["version_*/a.csv"]),
    (["7.monitor.csv", "8.monitor.csv"], ["*.monitor.csv"]),
    (["lr0.01_seed=4.npy"], ["lr0.01_seed=*.npy"]),
    (["adam-1", "adam-2", "sgd"], ["adam-*", "sgd"]),
    ([f"degree_{p}_{run}" for p in (1, 2) for run in (1, 2)], ["degree_1_*", "degree_2_*"]),
    ([f"{a}_2024-03-0{i}_10-2{i}-00" for a in "ab" for i in (1, 5)], ["a_*", "b_*"]),
    ([f"{'ab'[i % 2]}/{i * 7919:08x}/log" for i in range(10)], ["a/*/log", "b/*/log"]),
    (WORDS, sorted(set(WORDS))),
]


@pytest.mark.parametrize(("names", "kinds"), KINDS, ids=lambda names: names[0])
def test_only_what_numbers_a_run_is_left_out_of_its_kind(names, kinds):
    assert sorted({*kinds_of(names, stars_last=True).values()}) == kinds


@pytest.mark.parametrize("name", ["batch_{}", "{}", "lr_0.{}", "out_2024-03-1{}"])
def test_a_number_in_a_files_name_is_a_runs_only_if_the_name_says_so(name):
    with pytest.raises(ValueError, match=r"--by file for .* --by none"):
        fit_rate(files(**{name.format(i): one(i) for i in range(10)}))
    assert fit_rate(".", by="none").runs == 10


def test_a_setting_that_differs_in_every_run_is_not_pooled():
    with pytest.raises(ValueError, match="--by lr "):
        fit_rate(long(LOSS, lr=lambda rows: np.exp(-rows.seed / 3)))


def test_run_numbers_that_pandas_wrote_as_floats_raise_no_doubt():
    long(LOSS, seed=lambda rows: rows.seed * 1.0).to_csv("runs.csv", index=False)
    assert len(fit_rate("runs.csv").notes) == 1


def test_the_flag_that_is_named_keeps_every_other_difference_apart():
    rows = pd.concat(
        long(LOSS[:2] * T ** -(k + lr + size), method=method, lr=lr, size=size)
        for k, method in enumerate(["adam", "sgd"])
        for lr in (0.1, 0.2)
        for size in (2, 4)
    )
    rows["seed"] = np.arange(len(rows)) // len(T)
    with pytest.raises(ValueError, match=r"--by method,lr,size for .* or --by method if"):
        fit_rate(rows)
    assert len(fit_rate(rows, by="method,lr,size").groups) == 8
    assert "'size' (such as 2 and 4) were pooled" in str(fit_rate(rows, by="method,lr"))


@pytest.mark.parametrize(
    ("header", "axis", "slope"), [("h iterations error", "h", 2), ("dofs t error", "dofs", -2)]
)
def test_a_solvers_effort_is_not_taken_for_its_axis(header, axis, slope):
    rows = (f"{n ** -np.sign(slope * 1.0)} {10 + 2 * i} {n**-2.0}" for i, n in enumerate(N))
    write("table.txt", "\n".join([header, *rows]))
    with pytest.raises(ValueError, match=f"or --x {axis}"):
        fit_rate("table.txt")
    assert fit_rate("table.txt", x=axis).slope == pytest.approx(slope)


def test_a_claim_in_h_is_judged_along_h():
    rows = pd.DataFrame({"N": N, "h": 1 / N, "error": N**-2.0})
    assert fit_rate(rows, "O(h^2)", exact=True).verdict == "consistent"


def test_the_header_of_a_large_savetxt_file_names_its_own_columns():
    n = np.arange(1.0, 20_001)
    np.savetxt("a.txt", np.column_stack([n, 1 / n, n]), header="step loss grad")
    assert fit_rate("a.txt").slope == pytest.approx(-1)


def test_titles_under_one_header_tell_its_blocks_apart():
    text = printed("N error\n# Euler", "{n} {a}") + printed("# Heun", "{n} {b}")
    assert slopes(fit_rate(write("out.txt", text))) == {"Euler": -1, "Heun": -2}


def lightning_folders(setting="lr: {}"):
    for i in range(6):
        Path(f"version_{i}").mkdir()
        one(i, -(i % 2) / 2).to_csv(f"version_{i}/metrics.csv", index=False)
        write(f"version_{i}/hparams.yaml", setting.format(f"0.{1 + i % 2}") + f"\nseed: {i}\n")
    write("README.txt", "Six runs, of March.")
    return "."


def archives_of_arrays():
    np.savez("adam.npz", t=T, loss=LOSS)
    np.savez("sgd.npz", t=T, loss=LOSS * T**-0.5)
    return "."


def test_a_stray_row_is_no_group():
    rows = pd.concat([long(LOSS, method="sgd"), long(LOSS[:1, :1], method="sdg")])
    for by in (None, "method"):
        with pytest.raises(ValueError, match="line 3001: the group 'sdg' has only this row"):
            fit_rate(rows, by=by)
        with pytest.raises(ValueError, match="the group 'Total' has only this row"):
            fit_rate(rows.replace("sdg", "Total"), by=by)
    means = long(LOSS.mean(axis=0)[None], seed="mean")
    result = fit_rate(pd.concat([long(LOSS), means]))
    assert (result.runs, "means were left out" in result.notes[0]) == (10, True)


def test_the_time_on_a_clock_is_not_taken_for_the_budget():
    rows = pd.DataFrame({"t": 30 + 0.2 * T, "loss": LOSS[0]})
    with pytest.raises(ValueError, match="Give --x t"):
        fit_rate(rows)
    monitor = pd.DataFrame({"r": 100 - 50 / np.sqrt(T), "l": 200, "t": rows.t}).to_csv(index=False)
    write("0.monitor.csv", '#{"t_start": 1.5, "env_id": "Toy-v0"}\n' + monitor)
    with pytest.raises(ValueError, match="--maximize"):
        fit_rate("0.monitor.csv")
    for x in (None, "episode"):
        assert fit_rate("0.monitor.csv", x=x, maximize=True, optimum=100).slope == pytest.approx(
            -0.5
        )


def lightning(validation):
    training = pd.DataFrame({"epoch": T // 10, "step": T, "train_loss": 1 / T})
    checked = training[T % 20 == 9].drop(columns="train_loss").assign(val_loss=validation)
    return pd.concat([training, checked]).sort_values("step", kind="stable")


def test_a_row_of_another_metric_is_no_crash_but_a_logged_nan_is():
    rows = lightning(lambda r: r.step**-0.5)
    assert slopes(fit_rate(rows)) == {"train_loss": -1, "val_loss": -0.5}
    assert "failed" not in " ".join(fit_rate(rows, y="val_loss").notes)
    with pytest.raises(ValueError, match=r"several rows for each epoch\. Give --x step"):
        fit_rate(rows, x="epoch", y="train_loss")
    diverged = lightning(lambda r: (r.step**-0.5).mask(r.step > 200))
    assert "1 run failed" in " ".join(fit_rate(diverged, y="val_loss").notes)


def test_a_crash_that_leaves_other_cells_filled_is_still_a_crash():
    rows = long(LOSS, seconds=lambda r: r.index / 7, code=np.nan)
    rows.loc[(rows.seed == 3) & (rows.step > 200), ["loss", "code"]] = np.nan, 139
    assert "1 run failed" in " ".join(fit_rate(rows).notes)


def export(names):
    columns = {"Step": T}
    for index, (name, losses) in enumerate(zip(names, LOSS, strict=False)):
        logged = np.where(index % 3 == T % 3, np.nan, losses)
        columns |= {f"{name} - {m}": logged for m in ("val/loss", "val/loss__MIN", "val/loss__MAX")}
        columns[f"{name} - _step"] = T
    return pd.DataFrame(columns)


def test_an_export_of_wandb_has_a_run_for_each_name():
    table = export([f"{'abcdefghij'[i]}ish-sun-{i}" for i in range(10)])
    with pytest.raises(ValueError, match=r"--by run-pattern .* --by none"):
        fit_rate(table)
    result = fit_rate(table, by="none")
    assert (result.runs, result.slope) == (10, pytest.approx(-0.5, abs=0.03))
    assert "failed" not in " ".join(result.notes)
    assert list(fit_rate(export(["adam", "sgd"])).groups) == ["adam", "sgd"]


def resumed(index):
    return pd.concat(
        [
            one(index).iloc[:200].assign(loss=lambda r: r.loss * (1 + (r.step > 150))),
            one(index).iloc[150:],
        ]
    )


def test_a_resumed_run_stays_one_run_with_its_later_rows():
    expected = fit_rate(long(LOSS[:3])).slope
    named = pd.concat(resumed(i).assign(seed=i) for i in range(3))
    for source in (
        files(**{f"seed{i}": resumed(i) for i in range(3)}),
        named,
        named.drop(columns="seed"),
    ):
        result = fit_rate(source)
        assert (result.runs, result.slope) == (3, pytest.approx(expected))
        assert "was resumed" in " ".join(result.notes)


def test_where_a_fall_could_be_either_the_flag_decides():
    rows = pd.DataFrame({"n": [*N[:6], *N[3:]], "error": [*(1 / N[:6]), *(2 / N[3:])]})
    with pytest.raises(
        ValueError, match=r"line 7: n goes back .* --restarts resumed .* --restarts runs"
    ):
        fit_rate(rows)
    assert [fit_rate(rows, restarts=how).runs for how in ("resumed", "runs")] == [1, 2]
    files(version_0=one(0).iloc[:200], version_1=one(0).iloc[150:])
    with pytest.raises(ValueError, match=r"version_1\.csv starts at 151"):
        fit_rate(".")
    assert fit_rate(".", restarts="resumed").slope == pytest.approx(fit_rate(one(0)).slope)


def test_tensorboards_events_and_downloads(tmp_path):
    from tensorboard.summary import Writer

    for seed in range(3):
        for first, last in [(0, 200), (150, 300)]:  # the second file goes on with the first
            writer = Writer(f"logs/seed{seed}")
            for step, loss in zip(T[first:last], LOSS[seed, first:last], strict=True):
                writer.add_scalar("train/loss", loss, step)
                writer.add_scalar("lr", 0.1, step)
            writer.close()
    result = fit_rate("logs")
    assert (result.runs, result.slope) == (
        3,
        pytest.approx(fit_rate(long(LOSS[:3])).slope, rel=1e-5),
    )

    rows = [[1.7e9 + step, step, loss] for step, loss in zip(T.tolist(), LOSS[0], strict=True)]
    pd.DataFrame(rows, columns=["Wall time", "Step", "Value"]).to_csv("run.csv", index=False)
    for name in ("run.csv", write("run.json", json.dumps(rows))):
        assert fit_rate(name).slope == pytest.approx(fit_rate(one(0)).slope)


def write_events(folder, steps, restart=None, **tags):
    from tensorboard.compat.proto.event_pb2 import Event, SessionLog
    from tensorboard.compat.proto.summary_pb2 import Summary
    from tensorboard.summary.writer.event_file_writer import EventFileWriter

    writer = EventFileWriter(folder, filename_suffix=f".{restart is not None}")
    if restart is not None:
        writer.add_event(Event(step=restart, session_log=SessionLog(status=SessionLog.START)))
    for tag, values in tags.items():
        for step, value in zip(steps.tolist(), values, strict=True):
            logged = Summary(value=[Summary.Value(tag=tag, simple_value=value)])
            writer.add_event(Event(step=step, summary=logged))
    writer.close()


@pytest.mark.parametrize("restart", [0, 100])
def test_a_restart_discards_what_tensorboard_discards(restart):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    write_events("logs", T, loss=1 / np.minimum(T, restart + 1))
    write_events("logs", T[restart:200], restart + 1, loss=1 / T[restart:200])
    shown = [each.value for each in EventAccumulator("logs").Reload().Scalars("loss")]
    assert fit_rate("logs", exact=True).data.value.tolist() == shown


def test_a_tag_can_be_the_axis_of_another():
    write_events("logs", T, loss=1 / T, samples=T * T)
    assert fit_rate("logs", x="samples", y="loss").slope == pytest.approx(-0.5)


def test_a_damaged_event_file_is_refused_but_an_unfinished_one_is_read():
    write_events("logs", T, loss=1 / T)
    (file,) = Path("logs").iterdir()
    whole = bytearray(file.read_bytes())
    file.write_bytes(whole[:-5])
    assert fit_rate("logs").data.n.max() == T[-2]
    whole[len(whole) // 2] ^= 1
    file.write_bytes(whole)
    with pytest.raises(ValueError, match="damaged"):
        fit_rate("logs")


def test_settings_beside_event_files_count():
    for i in range(4):
        write_events(f"version_{i}", T, loss=LOSS[i])
        write(f"version_{i}/hparams.yaml", f"lr: {i % 2}")
    with pytest.raises(ValueError, match=r"--by hparams\.lr "):
        fit_rate(".")


def test_the_monitor_files_of_a_vectorised_environment_are_one_run():
    for copy in range(4):
        steps = 10 * (4 * T - 3 + copy)  # of the learner, when this copy's episodes end
        rows = pd.DataFrame({"r": -(steps**-0.5), "l": 10, "t": 4.0 * T}).to_csv(index=False)
        write(f"{copy}.monitor.csv", f'#{{"t_start": {100 + copy}.0}}\n{rows}')
    result = fit_rate(".", maximize=True)
    assert (result.runs, result.data.n.max()) == (1, 40 * len(T))
    assert result.slope == pytest.approx(-0.5, abs=1e-9)
    assert fit_rate(".", maximize=True, run="file").runs == 4


def test_the_command_takes_the_flags_that_messages_name(ratecheck):
    np.save("a.npy", LOSS[:5, 10:15])
    assert "--runs-in rows for 5 runs" in ratecheck("fit", "a.npy").stderr
    done = ratecheck("fit", "a.npy", "--runs-in", "rows", "--checkpoints", "11,12,13,...", "--json")
    assert json.loads(done.stdout)["runs"] == 5
    assert "rows or columns" in ratecheck("fit", "a.npy", "--runs-in", "lines").stderr


@pytest.mark.parametrize(
    "text",
    [
        printed("N,L2,H1,H1 rate", "{n},{b},{a},{p}", "") + "2048,nan,1e-3,1.0\n4096,nan,1e-4,1.0",
        printed("    N L2", "{n:5} {b:.4e}", footer=" 2048\n 4096"),
        printed("", "N={n} L2={b}", footer="N=2048 L2=None\nN=4096 L2=None"),
    ],
    ids=["beside another norm", "left out", "named"],
)
def test_failures_at_the_finest_steps_are_not_taken_for_steps_that_were_not_logged(text):
    assert fit_rate(write("a.txt", text), "O(n^-2)", y="L2", exact=True).cause == "range-cut"


def test_runs_that_all_diverge_beside_a_steady_column_or_in_an_export_do_not_pass():
    rows, exported = long(np.where(T > 130, np.nan, LOSS), lr=0.001), export(range(10))
    exported.loc[130:, [column for column in exported if "loss" in column]] = np.nan
    for table in (rows, exported):
        assert "10 runs failed" in " ".join(fit_rate(table, by="none").notes)


@pytest.mark.parametrize("column", ["env_id", "instance", "l2", "loss_weight"])
def test_a_setting_may_have_any_name(column):
    with pytest.raises(ValueError, match=f"--by {column} "):
        fit_rate(BOTH.assign(**{column: LR}))


def test_labels_of_a_matrix_are_checkpoints_only_where_that_is_plain():
    errors = LOSS[:, :7] * np.sqrt(T[:7]) / N
    pd.DataFrame(errors, columns=N).to_csv("header.csv")
    assert fit_rate("header.csv", checkpoints="first", runs_in="rows").runs == 10
    with pytest.raises(ValueError, match="Give --checkpoints"):
        fit_rate(pd.DataFrame(errors, columns=T[:7]).add_prefix("V"), runs_in="rows")
    pd.DataFrame(errors.T, N, 7 * T[:10]).to_csv("both.csv")
    with pytest.raises(ValueError, match="either way"):
        fit_rate("both.csv")


def test_named_numbers_are_read_whole_and_under_their_titles():
    text = printed("euler", "h=1/{n} error={a:.3E}") + printed("heun", "h=1/{n} error={b:.3E}")
    assert slopes(fit_rate(write("a.txt", text.replace("E-", "D-")))) == {"euler": 1, "heun": 2}


def test_a_frame_that_was_shortened_for_printing_is_refused():
    with pytest.raises(ValueError, match="left out when it was printed"):
        fit_rate(write("a.txt", str(long(LOSS))))


def test_files_that_are_numbered_by_their_seeds_and_nested_cells_need_no_flag():
    assert fit_rate(files(**{f"out_{i}": one(i).assign(seed=i) for i in range(10)})).runs == 10
    assert fit_rate(long(LOSS, config=[{"lr": [1]}] * LOSS.size)).runs == 10
