"""The names, parameters, flags and ids that the user docs of commit 61fff38 show.

A signature is written as in Python, with `name=` for an optional parameter. An argument of a
command ends in `?` if it is optional, and in `...` if it takes several values.
"""

import importlib
import inspect
import json
from inspect import Parameter
from pathlib import Path

import pytest
from typer.main import get_command

RELEASED = json.loads(Path(__file__).with_name("interface.json").read_text(encoding="utf-8"))
EXPORTS = [(module, name) for module, names in RELEASED["modules"].items() for name in names]


def parse(text):
    source = ", ".join(word + "None" * word.endswith("=") for word in text.split())
    return inspect.signature(eval(f"lambda {source}: None"))


def parameters_of(function, is_unbound=False):
    found = list(inspect.signature(function).parameters.values())
    return [p for p in found[is_unbound:] if not p.name.startswith("_")]


def assert_takes_every_call(text, new):
    old = list(parse(text).parameters.values())
    kinds = {p.kind for p in new}
    by_place = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
    by_name = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
    placed = [p for p in new if p.kind in by_place]
    named = {p.name: p for p in new if p.kind in by_name}
    always_given = set()
    for place, was in enumerate(old):
        now = named.get(was.name)
        if was.kind in by_place:
            assert place < len(placed), f"{was.name} cannot be given by position"
            assert was.kind not in by_name or now is placed[place], f"{was.name} has moved"
            now = placed[place]
        elif was.kind in by_name:
            assert now or Parameter.VAR_KEYWORD in kinds, f"{was.name} is not accepted"
        else:
            assert was.kind in kinds, f"{was} is not accepted"
            continue
        if now and was.default is Parameter.empty:
            always_given.add(now.name)
    required = {p.name for p in (*placed, *named.values()) if p.default is Parameter.empty}
    assert required <= always_given, "a parameter has become required"


def has_attribute(cls, name):
    """A property and a field look the same to a caller."""
    fields = (inspect.get_annotations(base) for base in cls.__mro__)
    return hasattr(cls, name) or any(name in each for each in fields)


@pytest.mark.parametrize(("module", "name"), EXPORTS)
def test_an_exported_name_takes_every_call_that_it_took(module, name):
    was, module = RELEASED["modules"][module][name], importlib.import_module(module)
    assert name in module.__all__
    now = getattr(module, name)
    if "call" in was:
        assert_takes_every_call(was["call"], parameters_of(now))
    for method, text in was.get("methods", {}).items():
        is_unbound = inspect.isfunction(inspect.getattr_static(now, method))
        assert_takes_every_call(text, parameters_of(getattr(now, method), is_unbound))
    assert [
        each for each in was.get("attributes", "").split() if not has_attribute(now, each)
    ] == []


@pytest.mark.parametrize("name", RELEASED["commands"])
def test_a_command_takes_every_line_that_it_took(name):
    from ratecheck.harness.cli import app

    was, now = RELEASED["commands"][name], get_command(app).commands[name].params
    options = [p for p in now if p.param_type_name == "option"]
    flags = {flag: p for p in options for flag in (*p.opts, *p.secondary_opts)}
    for flag in was["switches"].split():
        assert flags[flag].is_flag, flag
    for flag in (was["options"] + " " + was["required"]).split():
        assert (flags[flag].is_flag, flags[flag].nargs) == (False, 1), flag
    assert [
        p.name for p in options if p.required and not {*p.opts} & {*was["required"].split()}
    ] == []

    old, new = was["arguments"].split(), [p for p in now if p.param_type_name == "argument"]
    assert len(new) >= len(old)
    for text, argument in zip(old, new, strict=False):
        assert argument.nargs in ((-1,) if text.endswith("...") else (1, -1)), text
        assert not ("?" in text and argument.required), text
    assert not any(argument.required for argument in new[len(old) :])


def test_every_claim_and_exhibit_id_selects_something(ratecheck):
    ids = [
        f"{family}/{name}"
        for kind in ("claims", "exhibits")
        for family, names in RELEASED[kind].items()
        for name in names.split()
    ]
    done = ratecheck("list", "--json", *ids)
    assert done.returncode == 0, done.stderr
    for claim in json.loads(done.stdout)["claims"]:
        assert claim.keys() >= {"id", "kind", "profile", "expected", "source", "statement"}
    # One call speaks for all the ids only while a single stray one among them is refused.
    assert ratecheck("list", "--json", ids[0], "reda/no-such-claim").returncode == 2
