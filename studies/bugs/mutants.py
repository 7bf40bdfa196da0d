"""Every change of one constant or one exponent in the bounds, found in their syntax trees."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parents[2] / "bounds"
# They read claims, and bound nothing.
PARSER = {"spelling", "notation", "conditions", "formula", "growth", "rate", "typeset"}
MODULES = sorted({path.stem for path in FOLDER.glob("*.py")} - PARSER - {"__init__"})


@dataclass(frozen=True)
class Mutant:
    module: str
    scope: str  # the function, or the name of the module's constant
    line: int
    right: str  # the expression around the change
    wrong: str
    source: str  # of the whole module, changed
    is_limit: bool  # it is in a `require`, so it changes only which arguments are refused

    def __str__(self) -> str:
        return f"bounds/{self.module}.py:{self.line} {self.scope}: {self.right} -> {self.wrong}"


def _changes(node: ast.AST) -> Iterator[tuple[ast.expr, str]]:
    """A whole number or a symbolic exponent gains 1; a float or a root's exponent, a tenth."""
    match node:
        case ast.Constant(value=bool()):
            pass
        case ast.Constant(value=int(value)):
            yield node, str(value + 1)
        case ast.Constant(value=float(value)):
            yield node, f"{1.1 * value or 0.1:.6}"
        case ast.BinOp(op=ast.Pow(), right=power) if not isinstance(power, ast.Constant):
            yield power, f"({ast.unparse(power)} + 1)"
        case ast.Call(func=ast.Attribute(attr="sqrt"), args=[argument]):
            yield node, f"(({ast.unparse(argument)}) ** 0.55)"


def _paths(node: ast.AST, *above: ast.AST) -> Iterator[tuple[ast.AST, ...]]:
    """Each node, followed by its ancestors."""
    yield node, *above
    for child in ast.iter_child_nodes(node):
        yield from _paths(child, node, *above)


def _is_limit(node: ast.AST) -> bool:
    match node:
        case ast.Call(func=ast.Name(id=name)) | ast.FunctionDef(name=name):
            return name.lstrip("_").startswith("require")
    return False


def _scope(statement: ast.stmt) -> str:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return statement.name
    return ast.unparse(statement).split()[0]


def mutants_of(module: str, source: str) -> Iterator[Mutant]:
    text = source.encode()  # columns count bytes
    starts = [0]
    for line in text.splitlines(keepends=True):
        starts.append(starts[-1] + len(line))

    def span(node: ast.expr) -> tuple[int, int]:
        assert node.end_lineno is not None
        assert node.end_col_offset is not None
        return (
            starts[node.lineno - 1] + node.col_offset,
            starts[node.end_lineno - 1] + node.end_col_offset,
        )

    for statement in ast.parse(source).body:
        for path in _paths(statement):
            for target, replacement in _changes(path[0]):
                around = [n for n in path if isinstance(n, ast.expr) and n is not target]
                around = [n for n in around if not isinstance(n, ast.UnaryOp | ast.Slice)]
                (start, end), (first, last) = span(target), span([*around, target][0])
                changed = text[:start] + replacement.encode() + text[end:]
                right, wrong = text[first:last], changed[first : last + len(changed) - len(text)]
                yield Mutant(
                    module,
                    _scope(statement),
                    target.lineno,
                    *(" ".join(part.decode().split()) for part in (right, wrong)),
                    source=changed.decode(),
                    is_limit=any(map(_is_limit, path)),
                )


def read(module: str) -> str:
    return (FOLDER / f"{module}.py").read_text(encoding="utf-8")
