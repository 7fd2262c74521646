"""Every program that follows the release's docs keeps working. Additions pass; a removal or a change fails."""

import inspect
import json
import pkgutil
from pathlib import Path

import pytest

import sheepsearch

from . import surface

RELEASE = json.loads(Path(__file__).with_name("release-0.2.0.json").read_text(encoding="utf-8"))
NEEDS = {"sheepsearch.openspiel": "pyspiel", "sheepsearch.pettingzoo": "pettingzoo"}
Parameter = inspect.Parameter
BY_POSITION = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
GATHERING = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def parameters_of(signature):

    return inspect.signature(eval(f"lambda {signature[1:-1]}: None")).parameters


def signature_breaks(old_signature, new_signature):
    """The ways in which a call that suited the old signature could fail with the new one, or mean something else."""
    old, new = parameters_of(old_signature), parameters_of(new_signature)
    for place, (name, was) in enumerate(old.items()):
        if was.kind in GATHERING:
            if was.kind not in [now.kind for now in new.values()]:
                yield f"{was} is gone"
            continue
        if name not in new:
            yield f"{name} is gone"
            continue
        now = new[name]
        if now.kind not in (was.kind, Parameter.POSITIONAL_OR_KEYWORD):
            yield f"{name} is passed in another way"
        elif was.kind in BY_POSITION and list(new).index(name) != place:
            yield f"{name} has moved"
        if was.default is not Parameter.empty and now.default != was.default:
            yield f"{name} has another default"
    for name, now in new.items():
        if name not in old and now.default is Parameter.empty and now.kind not in GATHERING:
            yield f"{name} is new and required"


def breaks(old, new, path=()):
    """What the old description promises and the new one does not keep."""
    place = " ".join(path)
    if path[-1:] == ("signature",):
        return [f"{place}: {fault}" for fault in signature_breaks(old, new)]
    if path[-1:] == ("required",):
        return [f"{place}: {name} is new" for name in new if name not in old]
    if isinstance(old, list):
        return [f"{place}: {item} is gone" for item in old if item not in new]
    if isinstance(old, dict):
        found = [f"{place}: {key} is gone" for key in old if key not in new]
        for key in old.keys() & new.keys():
            found += breaks(old[key], new[key], (*path, key))
        return found
    return [] if old == new else [f"{place}: {old!r} became {new!r}"]


@pytest.fixture(params=RELEASE["names"])
def module(request):
    if request.param in NEEDS:
        pytest.importorskip(NEEDS[request.param])
    return request.param


def test_names_and_signatures(module):
    assert breaks(RELEASE["names"][module], surface.names(module)) == []


def test_the_paths_that_pickles_name(module):
    for path, name in RELEASE["homes"][module].items():
        assert pkgutil.resolve_name(path) is pkgutil.resolve_name(f"{module}:{name}")


@pytest.mark.parametrize("ask", [sheepsearch.best, sheepsearch.solve])
def test_the_limits_that_signatures_gather(ask):
    position = sheepsearch.parse("battle-sheep board=2A.1B")
    assert ask(position, time=200, nodes=1000, depth=5, memory=16, threads=1, seed=1).move == "a1-b1:1"


def test_commands_and_flags():
    assert breaks(RELEASE["commands"], surface.commands()) == []


@pytest.mark.parametrize("command", RELEASE["training"])
def test_the_training_commands(command):
    assert breaks(RELEASE["training"][command], surface.training(command)) == []


@pytest.mark.parametrize("question", RELEASE["json"])
def test_json_keys(question):
    assert breaks(RELEASE["json"][question], surface.json_keys(question)) == []


@pytest.mark.parametrize(
    ("signature", "faults"),
    [
        ("(a, b=1, new=0, *, c=2, newer=0, **rest)", []),
        ("(a=0, b=1, c=2, **others)", []),
        ("(a, new=0, b=1, *, c=2, **rest)", ["b has moved"]),
        ("(a, *, b=1, c=2, **rest)", ["b is passed in another way"]),
        ("(a, b=1, *, c=3, **rest)", ["c has another default"]),
        ("(z, b=1, *, c=2)", ["a is gone", "**rest is gone", "z is new and required"]),
    ],
)
def test_the_check_of_signatures(signature, faults):
    assert list(signature_breaks("(a, b=1, *, c=2, **rest)", signature)) == faults


def test_the_check_of_descriptions():
    old = {"--a": {"values": 1, "choices": ["x"]}, "--b": {}, "required": ["--b"]}
    assert breaks(old, {"--a": {"values": 1, "choices": ["x", "y"]}, "--b": {}, "--c": {}, "required": []}) == []
    assert len(breaks(old, {"--a": {"values": 0, "choices": ["y"]}, "required": ["--a"]})) == 4
