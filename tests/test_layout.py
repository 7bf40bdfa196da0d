import ast
import graphlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SOURCES = [
    path for name in ("algorithms", "bounds", "harness") for path in (ROOT / name).rglob("*.py")
]
DRAWING = ("harness.panels", "harness.publishing", "harness.report")
# Each layer, and those that it may import.
SHARED = {"bounds", "harness.core", "harness.result", "harness.call_record", "harness.publishing"}
LAYERS = {
    "algorithms": set(),
    "bounds": set(),
    "harness.core": {"bounds"},
    "harness.result": {"harness.core"},
    "harness.call_record": {"harness.core", "harness.result"},
    "harness.publishing": {"harness.core", "harness.result"},
    "harness.report": SHARED,
    "harness.checks": SHARED,
    "harness.panels": SHARED | {"harness.checks"},
    "harness.readers": SHARED | {"harness.checks"},
    "harness.adapters": {"algorithms", "harness.core"},
    "harness.runner": SHARED | {"algorithms", "harness.adapters", "harness.checks"},
    "harness.claims": SHARED | {"algorithms", "harness.checks", "harness.panels", "harness.runner"},
    "harness.testing": SHARED | {"harness.checks", "harness.claims", "harness.report"},
}


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


MODULES = {module_name(path): path for path in SOURCES}


def nodes_of(module):
    return ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8")))


def imports_of(module):
    """Also those inside functions, but for the methods with which a result draws itself."""
    package = MODULES[module].relative_to(ROOT).parts[:-1]
    for node in nodes_of(module):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            source = ".".join(filter(None, [*base, node.module]))
            for alias in node.names:
                name = f"{source}.{alias.name}".lstrip(".")
                if not (module == "harness.result" and source.startswith(DRAWING)):
                    yield name if name in MODULES else source


def layer_of(module):
    return next((layer for layer in LAYERS if f"{module}.".startswith(f"{layer}.")), None)


def test_each_file_is_in_a_layer_and_imports_only_from_below():
    for module in MODULES:
        if module != "harness" and not module.startswith("harness.cli"):
            layer = layer_of(module)
            used = {layer_of(name) for name in imports_of(module) if name in MODULES}
            assert used - {layer} <= LAYERS[layer], module


def test_no_modules_import_each_other():
    graphlib.TopologicalSorter({module: imports_of(module) for module in MODULES}).prepare()


def test_compiled_code_stays_where_the_caches_fingerprint_sees_it():
    for module in MODULES:
        if not module.startswith("algorithms"):
            assert not {"numba", "algorithms.jit", "ratecheck"} & set(imports_of(module)), module


@pytest.mark.parametrize("module", MODULES)
def test_nothing_reaches_into_another_modules_private_names(module):
    nodes = list(nodes_of(module))
    own = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    own |= {n.attr for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)}
    reached = {
        node.attr
        for node in nodes
        if isinstance(node, ast.Attribute)
        and ast.unparse(node.value) not in ("self", "cls", "super()", "os")
    }
    reached |= {a.name for n in nodes if isinstance(n, ast.ImportFrom) for a in n.names}
    private = {name for name in reached if re.match("_[a-z]", name)}
    assert private - own <= {"_replace", "_asdict"}  # which are public in a NamedTuple


def heavy_imports(*arguments):
    command = [sys.executable, "-X", "importtime", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    return imported & {"numpy", "numba", "matplotlib", "statsmodels", "pandas", "pydantic"}


def test_starting_imports_nothing_heavy(program):
    assert heavy_imports("-c", "import ratecheck; ratecheck.__version__") == set()
    assert heavy_imports("-c", "from ratecheck import check_rate, Result") == {"numpy"}
    assert heavy_imports(program, "--help") == set()  # or NumPy's threads would forbid forking
