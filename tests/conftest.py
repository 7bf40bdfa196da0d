import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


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
