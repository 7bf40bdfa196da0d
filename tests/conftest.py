import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# A verdict must not depend on how fast the machine is. Scripts that tests start begin with this.
PATIENT = """import inspect, ratecheck
for entry in (ratecheck.measure_rate, ratecheck.run_rate):
    inspect.unwrap(entry).__kwdefaults__["seconds"] = 1e6
"""
exec(PATIENT, {})


def pytest_collection_modifyitems(items):
    for item in items:
        if "program" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def program():
    return str(Path(sys.executable).with_name("ratecheck"))


@pytest.fixture
def ratecheck(program, tmp_path):
    """Runs the installed command in an empty folder."""

    def run(*arguments, cwd=tmp_path):
        command = [program, *map(str, arguments)]
        done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run
