import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ratecheck.algorithms import jit

CALLER = "from .jit import kernel\nfrom .callee import g\n@kernel\ndef f():\n    return g()\n"
CALLEE = "from .jit import inlined\n@inlined\ndef g():\n    return {}\n"
PROBE = "from toy.caller import f; print(f(), sum(f.stats.cache_hits.values()))"


@pytest.fixture
def call_toy(tmp_path):
    package = tmp_path / "toy"
    package.mkdir()
    shutil.copy(jit.__file__, package)
    (package / "caller.py").write_text(CALLER)

    def call(constant, cache=tmp_path / "cache", setup=""):
        (package / "callee.py").write_text(CALLEE.format(constant))
        environment = os.environ | {"RATECHECK_CACHE": str(cache)}
        command = [sys.executable, "-B", "-c", setup + PROBE]
        output = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
        return tuple(map(int, output.split()))

    return call


@pytest.mark.slow
def test_an_edit_to_a_callee_in_another_file_is_never_stale(call_toy):
    assert call_toy(1) == (1, 0)
    assert call_toy(1) == (1, 1)
    assert call_toy(2) == (2, 0)


@pytest.mark.slow
def test_an_unwritable_cache_turns_caching_off(call_toy, tmp_path):
    assert call_toy(1, cache=Path(__file__) / "below-a-file") == (1, 0)
    assert not list(tmp_path.rglob("*.nbi"))


@pytest.mark.slow
def test_a_full_disk_costs_only_the_cache(call_toy):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)); "
    assert call_toy(1, setup=full) == (1, 0)
    assert call_toy(1) == (1, 0)
    assert call_toy(1) == (1, 1)


@pytest.mark.slow
def test_old_caches_are_pruned_and_nothing_of_the_users(call_toy, tmp_path):
    call_toy(1)
    (current,) = (compiled := tmp_path / "cache/compiled").iterdir()
    module = next(current.iterdir()).name
    for index in range(20):
        shutil.copytree(current, compiled / f"{index:016x}")
    shutil.copytree(current, compiled / "backup")
    users = ["thesis/log.csv", "a" * 16 + "/log.csv", f"{'b' * 16}/{module}/log.csv", "backup/x"]
    for name in users:
        (compiled / name).parent.mkdir(parents=True, exist_ok=True)
        (compiled / name).write_text("precious")
        os.utime(compiled / name.partition("/")[0], (0, 0))
    assert call_toy(1) == (1, 1)
    assert all((compiled / name).exists() for name in users)
    assert len(list(compiled.iterdir())) == jit.CACHES_KEPT + len(users)
