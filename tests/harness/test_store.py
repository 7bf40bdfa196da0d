import hashlib
import os
import time

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ratecheck.harness.claims import Experiment
from ratecheck.harness.runner import store
from ratecheck.harness.runner.gather import Gatherer
from ratecheck.harness.runner.workers import Workers


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("RATECHECK_CACHE", str(tmp_path))
    (tmp_path / "runs").mkdir()
    return tmp_path / "runs"


def aged(path, content, days):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)
    os.utime(path, (0, time.time() - days * 86_400))
    return path


def test_only_our_files_are_pruned_or_cleared(folder, monkeypatch):
    content = hashlib.sha256(bytes(5000)).hexdigest().encode() + bytes(5000)
    ours = [aged(folder / f"{'a' * 32}-{days}", content, days) for days in (0, 1, 2, 99)]
    theirs = [aged(folder / name, b"mine", 99) for name in ("log.csv", "old/log", f"{'b' * 32}-0")]
    for limit, kept in [(10**6, 3), (11_000, 2)]:
        monkeypatch.setattr(store, "MAX_BYTES", limit)
        store.Store().prune()
        assert [path for path in ours if path.exists()] == ours[:kept]
    store.Store().clear()
    assert [path for path in ours + theirs if path.exists()] == theirs


class InProcess(Workers):
    def complete(self, next_task, *_):
        while labelled := next_task():
            yield labelled[0], labelled[1]()


def scaled(n, rng):
    if rng.random() < 0.1:
        raise RuntimeError
    return {"error": float(os.environ["SCALE"]) * rng.random(len(n))}


COMMANDS = st.tuples(st.integers(2, 40), st.sampled_from("12"), st.integers(0, 3), st.booleans())


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(COMMANDS, st.booleans()), min_size=2, max_size=5))
def test_no_history_of_commands_changes_a_result(monkeypatch, folder, history):
    for (runs, scale, seed, is_fresh), is_damaged in history:
        monkeypatch.setenv("SCALE", scale)
        experiment = Experiment(scaled, [1, 2], runs)
        plan = experiment.plan("quick", seed)
        gatherer = Gatherer(InProcess(2), store.Store(fresh=is_fresh), is_users=True)
        got, plain = gatherer.gather("", {experiment: plan}), plan.make_runs(range(runs))
        np.testing.assert_equal(vars(got.outcomes[experiment]), vars(plain))
        if is_damaged and (files := sorted(folder.iterdir())):
            files[runs % len(files)].write_bytes(b"damaged")


def test_pruning_survives_a_write_that_another_command_finishes_meanwhile(folder, monkeypatch):
    staging, scandir = folder / "partial-abc", os.scandir
    staging.mkdir()

    def scandir_too_late(path):
        if str(path).rstrip("/") == str(staging) and staging.exists():
            staging.rmdir()
        return scandir(path)

    monkeypatch.setattr(os, "scandir", scandir_too_late)
    assert store.Store().entries() == []
    assert not staging.exists()
