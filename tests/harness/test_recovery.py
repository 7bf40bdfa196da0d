"""A user's claims, end to end: interrupted, damaged, doubled, and on a cluster."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from distributed import Client

CLAIMS = """
import time
from helper import error
from ratecheck.harness.claims import Claim, Control, Experiment, FollowsRate, geometric

def run(n, rng):
    time.sleep(0)
    return {"error": error(n) * rng.lognormal(0, 0.1, len(n))}

ERROR = Experiment(run, geometric(10, 1e5), 32)["error"]
CONTROL = Control("", FollowsRate(ERROR, "O(1/n^2)"))
CLAIMS = [Claim("mine/a", "", "", FollowsRate(ERROR, "O(1/n)"), CONTROL)]
"""
SLOW = CLAIMS.replace("sleep(0)", "sleep(0.1)")  # so that it can be met in mid-run
LATE = CLAIMS.replace(
    "time.sleep(0)",
    "rng.bit_generator.seed_seq.spawn_key[1] == 3 and __import__('signal').raise_signal(14)",
)
LATE = LATE.replace("1e5), 32)", "1e5), 8, time_limit=3600)")
VERIFY = ["verify", "--claims", "mine.py"]


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(CLAIMS)
    (tmp_path / "helper.py").write_text("error = lambda n: 1 / n")
    monkeypatch.setenv("RATECHECK_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache/runs"


@pytest.fixture
def claims(tmp_path):
    return lambda out="ratecheck-report": json.loads(
        (tmp_path / out / "results.json").read_bytes()
    )["claims"]


@contextmanager
def started(*command, **options):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, command)), **quiet, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(holds):
    deadline = time.monotonic() + 1200
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def blocks(stored):
    return list(stored.glob("*-[0-9]")) + list(stored.glob("*-[0-9][0-9]"))


def test_a_killed_nightly_resumes_with_its_seed_and_survives_damage(
    ratecheck, program, tmp_path, stored, claims
):
    (tmp_path / "mine.py").write_text(SLOW)
    nightly = [*VERIFY, "--profile", "nightly"]
    with started(program, *nightly, cwd=tmp_path) as process:
        wait_until(lambda: len(blocks(stored)) >= 3)
        process.send_signal(signal.SIGKILL)
    max(blocks(stored), key=lambda path: int(path.name.split("-")[1])).write_bytes(b"damaged")
    resumed = ratecheck(*nightly)
    assert "is damaged" in resumed.stderr
    assert "were reused" in resumed.stderr
    seed = json.loads((tmp_path / "ratecheck-report/results.json").read_bytes())["provenance"][
        "seed"
    ]
    assert "reused" not in ratecheck(*nightly, "--seed", seed, "--fresh", "--out", "whole").stderr
    assert claims() == claims("whole")
    assert not list(stored.glob("seed-*"))  # so the next night draws a new one


def test_two_commands_at_once_and_a_store_that_cannot_be_written(
    ratecheck, program, tmp_path, stored, claims
):
    (tmp_path / "mine.py").write_text(SLOW)
    with started(program, *VERIFY, cwd=tmp_path) as other:
        assert (ratecheck(*VERIFY).returncode, other.wait()) == (0, 0)
    assert "31 stored runs" in ratecheck(*VERIFY, "--out", "reused").stderr
    assert " 0 files" in ratecheck("store", "--clear").stdout
    stored.write_text("a file, where the folder should be")
    assert "no longer stored" in ratecheck(*VERIFY, "--out", "unstored").stderr
    assert claims() == claims("reused") == claims("unstored")


def test_a_change_fails_until_it_is_pinned(ratecheck, tmp_path):
    against = [*VERIFY, "--baseline", "reports/baseline-quick.json"]
    ratecheck(*VERIFY)
    ratecheck("pin", "ratecheck-report/results.json")
    (tmp_path / "helper.py").write_text("error = lambda n: .5/ n")
    changed = ratecheck(*against)
    assert changed.returncode == 1
    assert "better than the baseline" in changed.stdout
    assert "a factor of 0.5." in changed.stdout
    ratecheck("pin", "ratecheck-report/results.json")
    assert ratecheck(*against).returncode == 0
    assert "this run is nightly" in ratecheck(*against, "--profile", "nightly").stderr


def test_a_cluster_gives_the_local_results_though_a_worker_dies(
    ratecheck, program, tmp_path, stored, claims
):
    (tmp_path / "mine.py").write_text(SLOW)
    dask, contact = [sys.executable, "-m", "dask"], tmp_path / "scheduler.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", contact]
    worker = [
        *dask,
        "worker",
        *local,
        "--no-nanny",
        "--nthreads",
        1,
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    elsewhere = tmp_path / "elsewhere"  # where the workers cannot import the user's files
    elsewhere.mkdir()
    with (
        started(
            *dask,
            "scheduler",
            *local,
            "--port",
            0,
            "--dashboard-address",
            "127.0.0.1:0",
            cwd=elsewhere,
        ),
        started(*worker, cwd=elsewhere) as doomed,
        started(*worker, cwd=elsewhere),
        Client(scheduler_file=str(contact), timeout=600, set_as_default=False) as client,
    ):
        client.wait_for_workers(2, timeout=1200)
        remote = [*VERIFY, "--scheduler", client.scheduler.address, "--fresh"]
        with started(program, *remote, "--out", "remote", cwd=tmp_path) as command:
            wait_until(lambda: blocks(stored))
            doomed.kill()
            assert command.wait(120) == 0
        (tmp_path / "mine.py").write_text(CLAIMS)
        ratecheck(*VERIFY, "--fresh")
        assert claims("remote") == claims()

        (tmp_path / "late.py").write_text(LATE)
        ratecheck("verify", "--claims", "late.py", *remote[3:], "--out", "late")
        assert "1 of 8 runs failed: TimeLimitReached" in claims("late")[0]["reason"]

        shutil.copytree(Path(__file__).parents[2] / "src", elsewhere / "other")
        for package in ("algorithms", "bounds", "harness"):
            shutil.copytree(
                Path(__file__).parents[2] / package, elsewhere / "other/ratecheck" / package
            )
        (elsewhere / "other/ratecheck/bounds/extra.py").write_text("")
        with started(*worker, cwd=elsewhere, env=os.environ | {"PYTHONPATH": "other"}):
            wait_until(lambda: len(client.nthreads()) == 2)
            refused = ratecheck(*remote)
        assert refused.returncode == 2
        assert "different code" in refused.stderr
