FIRST_RACE = """
from ratecheck.algorithms import REDA, Sphere
problem = Sphere(seed=0)
REDA(problem.bounds).jump(problem, precision=0.1)
"""
EMPTY_CACHE = """
import os, tempfile
cache = tempfile.TemporaryDirectory()
os.environ["RATECHECK_CACHE"] = cache.name
"""


class Startup:
    repeat, rounds = 3, 1

    def setup(self):
        exec(FIRST_RACE, {})

    def timeraw_command_line(self):
        return "import ratecheck.harness.cli"

    def timeraw_warm_first_run(self):
        return FIRST_RACE

    def timeraw_cold_compilation(self):
        return FIRST_RACE, EMPTY_CACHE
