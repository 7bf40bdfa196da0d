import bz2
import gzip
import io
import lzma
import shutil
import tarfile
import tempfile
import zipfile

import numpy as np
import pandas as pd
import pytest

from ratecheck.harness import check_rate, fit_rate
from ratecheck.harness.readers import archives

N = np.geomspace(10, 1e5, 17).round()
NOISE = np.random.default_rng(0).lognormal(0, 0.05, (10, 17))
LONG = pd.DataFrame(
    {"run": np.repeat(range(10), 17), "n": np.tile(N, 10).astype(int), "error": (NOISE / N).ravel()}
)
CSV = LONG.to_csv(index=False).encode()
SLOPE = check_rate(N, NOISE / N, "O(1/n)").slope


def slopes(*arguments, **options):
    return {name: fit.slope for name, fit in fit_rate(*arguments, **options).groups.items()}


def only(*arguments, **options):
    (fit,) = fit_rate(*arguments, **options).groups.values()
    return fit


def notes(fit):
    return " ".join(fit.notes)


def powers(exponent, count=8):
    return [(N, scale * N**exponent) for scale in range(1, count + 1)]


def write_coco(folder, files, name="RS", first_instance=1, comment=""):
    """`files` gives each data file's runs, as evaluations and values."""
    folder.mkdir(exist_ok=True)
    cells = []
    for file, runs in files.items():
        cells.append(f"{file}.dat")
        cells += [f"{i}:{n[-1]:.0f}|{y[-1]:.1e}" for i, (n, y) in enumerate(runs, first_instance)]
        rows = ("".join(f"{a:.0f} 0 {b:+e} 7 7\n" for a, b in np.transpose(run)) for run in runs)
        (folder / f"{file}.tdat").write_text("".join(f"% f evaluations\n{run}" for run in rows))
    head = f"funcId = 1, DIM = 2, Precision = 1.000e-08, algId = '{name}'\n% {comment}\n"
    (folder / "a.info").write_text(head + ", ".join(cells))


def test_coco_reads_every_file_on_an_index_line(tmp_path):
    write_coco(tmp_path, {"a": powers(-1), "b": powers(-0.2, 7)}, name="(1,4)-ES")
    curves = np.array([y for _, y in powers(-1) + powers(-0.2, 7)])
    expected = check_rate(N, curves, "O(1/n)").slope
    assert slopes(tmp_path) == {"(1,4)-ES, f1, d2": pytest.approx(expected, abs=1e-5)}


@pytest.mark.parametrize(("last", "is_hit"), [(1e-9, True), (1e-7, False)])
def test_a_coco_run_is_held_only_if_it_hit_the_target(last, is_hit, tmp_path):
    early = [(N[:k], np.append(1 / N[: k - 1], last)) for k in (8, 9, 10)]
    write_coco(tmp_path, {"early": early, "full": powers(-1)})
    fit = only(tmp_path)
    assert ("3 runs stopped at a target" in notes(fit)) == is_hit
    assert ("Of 11 runs, there are" in notes(fit)) != is_hit
    assert fit.data.value[fit.data.n == N[-1]].tolist()[:3] == [last if is_hit else np.inf] * 3


def test_coco_folders_with_the_default_name_are_kept_apart(tmp_path):
    write_coco(tmp_path / "fast", {"a": powers(-1)}, "ALG")
    write_coco(tmp_path / "slow", {"a": powers(-0.1)}, "ALG")
    for by in (None, "file"):
        assert [*slopes(tmp_path, by=by).values()] == pytest.approx([-1, -0.1], abs=1e-5)
    assert [*slopes(tmp_path, by="algorithm")] == ["ALG, f1, d2"]
    with pytest.raises(ValueError, match="no column 'colour'"):
        fit_rate(tmp_path, by="colour")


@pytest.mark.parametrize(
    ("name", "second", "groups"),
    [("RS", {}, 1), ("ALG", {"first_instance": 9}, 1), ("RS", {"comment": "sigma 2"}, 2)],
)
def test_coco_batches_are_pooled_unless_the_log_tells_them_apart(name, second, groups, tmp_path):
    write_coco(tmp_path / "1", {"a": powers(-1)}, name)
    write_coco(tmp_path / "2", {"a": powers(-1, 5)}, name, **second)
    assert [*slopes(tmp_path).values()] == pytest.approx([-1] * groups, abs=1e-5)


def test_coco_with_two_objectives(tmp_path):
    (tmp_path / "sub").mkdir()
    index = "algorithm = 'RS', indicator = 'hyp', folder = 'sub'\n%\n"
    for dimension in (2, 3):
        index += f"function =  1, dim =  {dimension}, d{dimension}.dat, 1:100000|1e-5\n"
        rows = "".join(f"{n:.0f}\t{n ** (-1 / dimension):e}\t1\n" for n in N)
        (tmp_path / f"sub/d{dimension}.dat").write_text(f"%\n% instance = 1\n% columns\n{rows}")
    (tmp_path / "sub_hyp.info").write_text(index)
    assert slopes(tmp_path) == pytest.approx({"RS, f1, d2": -1 / 2, "RS, f1, d3": -1 / 3}, abs=1e-5)


@pytest.mark.parametrize(("name", "message"), [("../a.dat", "outside"), ("a.dat", "missing")])
def test_an_index_must_name_files_beside_it(name, message, tmp_path):
    (tmp_path / "a.info").write_text(f"funcId = 1, DIM = 2, algId = 'A'\n%\n{name}, 1:1|1")
    with pytest.raises(ValueError, match=message):
        fit_rate(tmp_path)


@pytest.mark.parametrize("said", ["maximization = 'T', ", ""])
@pytest.mark.parametrize("columns", [['"best-so-far f(x)"'], ['"current f(x)"', '"best f(x)"']])
def test_older_ioh_logs_may_maximise(said, columns, tmp_path):
    runs = ", 1:200000|100" * 8
    (tmp_path / "a.info").write_text(f"funcId = 1, DIM = 9, {said}algId = 'EA'\n%\na.dat{runs}")
    with (tmp_path / "a.dat").open("w") as file:
        for n, gap in powers(-1):
            rows = np.column_stack([n, *[0 * n] * (len(columns) - 1), 100 - gap])
            np.savetxt(
                file, rows, header=" ".join(['"function evaluation"', *columns]), comments=""
            )
    with pytest.raises(ValueError, match="give --maximize"):
        fit_rate(tmp_path)
    fit = fit_rate(tmp_path, optimum=100, maximize=True)
    assert "log of IOHprofiler" in notes(fit)
    assert fit.data.n[:18].tolist() == [*N, 2e5]  # the index says how long the run went on
    assert fit.data.value[:18].tolist() == pytest.approx([*1 / N, 1e-5])


def test_logs_that_ioh_writes_are_read_as_best_so_far(tmp_path):
    import ioh

    problem, rng = ioh.get_problem(1, 1, 2), np.random.default_rng(0)
    problem.attach_logger(logger := ioh.logger.Analyzer(root=str(tmp_path), algorithm_name="RS"))
    best = []
    for _ in range(10):
        best.append(np.minimum.accumulate([problem(x) for x in rng.uniform(-5, 5, (1000, 2))]))
        problem.reset()
    logger.close()
    n = np.geomspace(10, 1000, 17).round().astype(int)
    expected = check_rate(n, np.array(best)[:, n - 1] - problem.optimum.y, "O(1)").slope
    fit = fit_rate(tmp_path).groups["RS, f1, d2"]
    assert fit.slope == pytest.approx(expected)
    assert "best-so-far" in notes(fit)


def test_ioh_runs_are_told_apart_by_their_attributes(tmp_path):
    import ioh

    problem, logger = ioh.get_problem(1, 1, 2), ioh.logger.Analyzer(root=str(tmp_path))
    logger.add_run_attribute("power", 0.0)
    problem.attach_logger(logger)
    for power in (0.25, 0.5):
        for scale in (1, 2, 3):
            logger.set_run_attribute("power", power)
            for n in range(1, 301):
                problem(problem.optimum.x + scale * n**-power / 10)
            problem.reset()
    logger.close()
    with pytest.raises(ValueError, match=r"--by algorithm,function,dimension,power for .* or --by"):
        fit_rate(tmp_path)  # it may be a setting, or an outcome
    expected = {f"algorithm_name, f1, d2, {power}": -2 * power for power in (0.25, 0.5)}
    assert slopes(tmp_path, by="power") == pytest.approx(expected, abs=1e-4)
    assert only(tmp_path, by="algorithm").runs == 6


def log_random_search(folder, *arguments, **attributes):
    import ioh

    problem, rng, best = ioh.get_problem(1, 1, 2), np.random.default_rng(0), []
    logger = ioh.logger.Analyzer(*arguments, root=str(folder), algorithm_name="RS")
    logger.set_experiment_attributes(attributes)
    problem.attach_logger(logger)
    for _ in range(10):
        best.append(min(problem(rng.uniform(-5, 5, (1000, 2)).tolist())) - problem.optimum.y)
        problem.reset()
    logger.close()
    return best


def test_other_triggers_of_ioh_need_the_column_of_best_values(tmp_path):
    from ioh import logger

    at = logger.trigger.At({1, 10, 100})
    best = log_random_search(tmp_path / "a", [at], [logger.property.RAWYBEST])
    rows = fit_rate(tmp_path / "a").data
    assert rows.value[rows.n == 1000].tolist() == pytest.approx(best, abs=1e-9)
    log_random_search(tmp_path / "b", [at])
    with pytest.raises(ValueError, match="RAWYBEST"):
        fit_rate(tmp_path / "b")


def test_a_setting_of_ioh_may_start_like_the_word_for_a_run(tmp_path):
    for seed, repair in enumerate(["clip", "mirror"]):
        log_random_search(tmp_path / repair, repair=repair, seed=str(seed))
    assert [*slopes(tmp_path)] == ["RS, f1, d2, repair=clip", "RS, f1, d2, repair=mirror"]


def test_coco_counts_the_evaluations_of_constraints(tmp_path):
    (tmp_path / "a.info").write_text("funcId = 1, DIM = 2, algId = 'A'\n%\na.dat, 1:1|1")
    rows = "".join(f"{n:.0f} {9 * n:.0f} {1 / n:e}\n" for n in N)
    (tmp_path / "a.dat").write_text("% f evaluations | g evaluations | best\n" + rows)
    assert fit_rate(tmp_path).data.n.tolist() == (10 * N).tolist()


def nevergrad(exponent=-1.0, **settings):
    table = {"loss": NOISE.ravel() * LONG.n**exponent, "elapsed_time": NOISE.ravel(), "error": None}
    return pd.DataFrame(table | {"seed": -1, "budget": LONG.n, "optimizer_name": "A"} | settings)


def test_each_row_of_nevergrad_is_a_run():
    for table in (nevergrad(), nevergrad().reset_index()):
        assert slopes(table) == {"A": pytest.approx(SLOPE)}


@pytest.mark.parametrize("is_one_file", [True, False])
def test_nevergrad_problems_that_differ_in_any_setting_are_groups(is_one_file, tmp_path):
    tables = [nevergrad(-1.0, rotation=False, expo=1), nevergrad(-0.3, rotation=True, expo=1.0)]
    for index, table in enumerate([pd.concat(tables)] if is_one_file else tables):
        table.to_csv(tmp_path / f"{index}.csv")
    expected = {"A, rotation=False": -1, "A, rotation=True": -0.3}
    assert slopes(tmp_path) == pytest.approx(expected, abs=0.02)
    assert [*slopes(tmp_path, by="optimizer_name")] == ["A"]


def test_nevergrad_crashes_are_named_and_censored(tmp_path):
    table = nevergrad()
    table.loc[[15, 16], ["loss", "error"]] = 5.0, "TypeError"
    table.to_csv(tmp_path / "runs.csv", index=False)
    fit = only(tmp_path)
    assert "2 runs crashed with TypeError (lines 17, 18)" in notes(fit)
    assert fit.slope == pytest.approx(-1, abs=0.02)


def benchopt(**columns):
    table = {"solver_name": "A", "idx_rep": LONG.run, "stop_val": LONG.n}
    return pd.DataFrame(table | {"objective_value": LONG.error} | columns)


@pytest.mark.parametrize("column", ["dataset_name", "data_name", "objective_name"])
def test_benchopt_problems_are_groups(column):
    slow = benchopt(objective_value=LONG.error * LONG.n**0.5, **{column: "hard"})
    table = pd.concat([benchopt(**{column: "easy"}), slow])
    assert slopes(table) == pytest.approx({"A, easy": SLOPE, "A, hard": SLOPE + 0.5})
    assert "one optimum" in notes(fit_rate(table).groups["A, easy"])


@pytest.mark.parametrize("column", ["sampling_strategy", "stopping_strategy", "unknown"])
def test_benchopt_tolerances_are_inverted(column):
    falling = benchopt(solver_name="B", stop_val=1 / LONG.n, **{column: "Tolerance"})
    start = falling[LONG.n == 10].assign(stop_val=3e38, objective_value=1.0)
    table = pd.concat([benchopt(**{column: "Iteration"}), start, falling])
    assert slopes(table) == pytest.approx({"A": SLOPE, "B": SLOPE})
    assert "1/tolerance" in notes(fit_rate(table).groups["B"])


def test_a_repetition_that_benchopt_stopped_did_not_crash_and_hides_no_stall():
    is_kept = (LONG.run > 1) | (LONG.n <= 1e4)
    result = fit_rate(benchopt()[is_kept], "O(1/n)")
    assert (result.verdict, "crash" in notes(result)) == ("consistent", False)
    stalled = benchopt(objective_value=LONG.error.mask((LONG.run < 2) & (LONG.n >= 1e3), 1e-3))
    assert not fit_rate(stalled[is_kept], "O(1/n)")


def test_benchopt_asks_which_metric():
    with pytest.raises(ValueError, match="--y; it has objective_gap"):
        fit_rate(benchopt().rename(columns={"objective_value": "objective_gap"}))


def distance(x):
    return float(np.sum((x - np.arange(12)) ** 2))


def optuna_trials(metrics=None, objectives=1):
    """At trial n, `distance` is 12/n."""
    import optuna

    study = optuna.create_study(directions=["minimize"] * objectives)
    if metrics:
        study.set_metric_names(metrics)
    space = {f"x{i}": optuna.distributions.FloatDistribution(0, 20) for i in range(12)}
    for n in range(1, 101):
        point = {name: i + n**-0.5 for i, name in enumerate(space)}
        values = [12 / n, n**-2.0][:objectives]
        study.add_trial(optuna.create_trial(params=point, distributions=space, values=values))
    return study.trials_dataframe()


@pytest.mark.filterwarnings("ignore:.*experimental")
@pytest.mark.parametrize(("metrics", "column"), [(None, "value"), (["loss"], "value_loss")])
def test_optuna_parameters_come_in_their_numbers_order(metrics, column):
    trials = optuna_trials(metrics)
    fit = only(trials, function=distance, maximize=False)
    assert fit.slope == pytest.approx(-1)
    assert "x8, x9, x10, x11" in notes(fit)
    with pytest.raises(ValueError, match=f"no noise, give --y {column}"):
        fit_rate(trials)


def test_a_deterministic_optuna_objective_gives_its_best_so_far():
    trials = optuna_trials()
    trials.loc[50, "value"] = 99.0
    with pytest.raises(ValueError, match="--minimize or --maximize"):
        fit_rate(trials, y="value")
    fit = fit_rate(trials, y="value", maximize=False)
    assert fit.data.value.tolist() == pytest.approx(trials.value.cummin().tolist())
    assert "best-so-far" in notes(fit)


def test_optuna_asks_which_objective():
    trials = optuna_trials(objectives=2)
    with pytest.raises(ValueError, match="--y values_0 or --y values_1"):
        fit_rate(trials, function=distance)
    assert fit_rate(trials, y="values_1", maximize=False).slope == pytest.approx(-2)


def test_optuna_studies_in_one_table_are_not_mixed():
    fast, read = optuna_trials().assign(sampler="fast"), {"y": "value", "maximize": False}
    table = pd.concat([fast, fast.assign(sampler="slow", value=fast.value**0.5)])
    with pytest.raises(ValueError, match=r"--by sampler .* --by none"):
        fit_rate(table, **read)
    assert slopes(table, by="sampler", **read) == pytest.approx({"fast": -1, "slow": -0.5})
    assert only(table, run="sampler", **read).runs == 2
    mixed = table.sort_values("number")
    assert only(mixed.rename(columns={"sampler": "study"}), **read).runs == 2
    with pytest.raises(ValueError, match="--run"):
        fit_rate(mixed, **read)


def test_noisy_logs_need_the_truth(tmp_path):
    n = np.arange(1, 1001)
    trials = pd.DataFrame({"number": n - 1, "value": -n, "state": "COMPLETE", "params_x": 1 / n})
    trials.loc[500, ["value", "state"]] = -1e9, "PRUNED"
    np.savetxt(tmp_path / "xmean.dat", np.column_stack([n, n, 0 * n, 0 * n, 0 * n, 1 / n]))
    for log in (trials, tmp_path / "xmean.dat"):
        with pytest.raises(ValueError, match="no rate can be read"):
            fit_rate(log)
        assert fit_rate(log, function=lambda x: x[0] ** 2, maximize=False).slope == pytest.approx(
            -2
        )
    assert fit_rate(trials, y="params_x", maximize=False).slope == pytest.approx(-1)


def sphere(x):
    return float(np.sum((np.asarray(x) - 0.02) ** 2))


def run_cma(folder, **options):
    """The error of the last mean, in the function's own space."""
    import cma

    options |= {"verb_filenameprefix": f"{folder}/", "verb_disp": 0, "maxiter": 45, "seed": 1}
    return sphere(cma.fmin2(sphere, [0.5, 0.5], 0.2, options)[1].result.xfavorite)


def last_error(path, function):
    return fit_rate(path, function=function).data.value.iloc[-1]


@pytest.mark.filterwarnings("ignore:genotype-phenotype")
@pytest.mark.parametrize("options", [{}, {"scaling_of_variables": [1, 10], "typical_x": [1, 2]}])
def test_pycma_means_are_scaled_back(options, tmp_path):
    expected = run_cma(tmp_path, **options)
    assert last_error(tmp_path / "xmean.dat", sphere) == pytest.approx(expected, rel=1e-6, abs=0)


def test_pycma_with_bounds_asks_and_both_answers_work(tmp_path):
    import cma

    expected, repair = run_cma(tmp_path, bounds=[0, 1]), cma.BoundTransform([0, 1]).repair
    with pytest.raises(ValueError, match=r"xrecentbest\.dat.*BoundTransform"):
        fit_rate(tmp_path, function=sphere)
    assert last_error(tmp_path / "xrecentbest.dat", sphere) < 1e-7
    found = last_error(tmp_path / "xmean.dat", lambda x: sphere(repair(x)))
    assert found == pytest.approx(expected, rel=1e-6, abs=0)


@pytest.fixture
def scratch(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("scratch")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def pack(path, members):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return path
    with tarfile.open(
        path, "w:" + {".tar": "", ".tgz": "gz"}.get(path.suffix, path.suffix[1:])
    ) as tar:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, str):
                member.type, member.linkname, content = tarfile.SYMTYPE, content, b""
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return path


@pytest.mark.parametrize("suffix", ["zip", "tar", "tar.gz", "tgz", "tar.bz2", "tar.xz"])
def test_an_archive_is_read_under_its_own_name(suffix, tmp_path, scratch):
    members = {
        "./a/runs.csv": CSV,
        "__MACOSX/a/runs.csv": b"\0",
        "a/._x.info": b"",
        ".b/c.csv": b"",
    }
    path = pack(tmp_path / f"logs.{suffix}", members)
    for given in (path, tmp_path):
        assert slopes(given, by="file") == {str(path / "a/runs.csv"): pytest.approx(SLOPE)}
    assert not [*scratch.iterdir()]


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_a_compressed_table_is_read(suffix, module, tmp_path):
    (path := tmp_path / f"runs.csv.{suffix}").write_bytes(module.compress(CSV))
    for given in (path, tmp_path):
        assert slopes(given, by="file") == {str(path): pytest.approx(SLOPE)}


def test_archives_of_logs_within_an_archive(tmp_path):
    for name, exponent in [("fast", -1), ("slow", -0.1)]:
        write_coco(tmp_path / name, {"a": powers(exponent)}, "ALG")
        shutil.make_archive(str(tmp_path / name), "gztar", tmp_path / name)
    path = pack(tmp_path / "all.zip", {p.name: p.read_bytes() for p in tmp_path.glob("*.gz")})
    names = [f"ALG, f1, d2, folder={path / name}.tar.gz" for name in ("fast", "slow")]
    assert slopes(path) == pytest.approx({names[0]: -1, names[1]: -0.1}, abs=1e-5)
    assert "read only if named" in notes(only(tmp_path, by="algorithm"))


@pytest.mark.parametrize("suffix", ["zip", "tgz"])
@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"a.csv": CSV.replace(b"\n0,18,", b"\n0,x,")}, r"logs\.\w+.a\.csv, line 3"),
        ({"../../a.csv": CSV}, "points outside"),
        ({"a.csv": CSV, "./a.csv": CSV}, "twice"),
        ({"a.md": b""}, r"logs\.\w+ holds no table"),
        ({"a.csv": bytes(60_000), "b.csv": bytes(60_000)}, "limits"),
        ({f"{i}.csv": b"" for i in range(21)}, "limits"),
    ],
)
def test_a_bad_archive_is_refused(suffix, members, message, tmp_path, scratch, monkeypatch):
    monkeypatch.setattr(archives, "MAX_BYTES", 100_000)
    monkeypatch.setattr(archives, "MAX_FILES", 20)
    with pytest.raises(ValueError, match=message) as error:
        fit_rate(pack(tmp_path / f"logs.{suffix}", members))
    assert str(scratch) not in str(error.value)
    assert not [*scratch.iterdir()]


@pytest.mark.parametrize("suffix", ["zip", "tar", "tgz", "tar.bz2", "tar.xz"])
def test_an_archive_that_was_cut_short_is_refused(suffix, tmp_path):
    path = pack(tmp_path / f"logs.{suffix}", {"a.csv": CSV, "b.csv": CSV[::-1]})
    whole = path.read_bytes()
    path.write_bytes(whole[: 512 * (2 + len(CSV) // 512) if suffix == "tar" else len(whole) // 2])
    with pytest.raises(ValueError, match="cannot be unpacked"):
        fit_rate(path)


def test_links_in_an_archive_are_not_followed(tmp_path):
    (tmp_path / "other.csv").write_text("n,error\n1,x\n")
    fit = only(pack(tmp_path / "a.tar", {"a.csv": CSV, "b.csv": str(tmp_path / "other.csv")}))
    assert fit.slope == pytest.approx(SLOPE)
    assert "links" in notes(fit)
