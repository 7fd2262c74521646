"""Describes what programs can rely on: names, signatures, commands, flags and JSON keys.

`release-0.2.0.json` is this description of that release, cut down to the names in its docs. It is never edited. To pin
a later release, install it with its extras, run this file with that Python and the folder of its docs, and save the
output beside the first.
"""

import ast
import contextlib
import dataclasses
import importlib
import inspect
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import click
from click.testing import CliRunner

from sheepsearch_cli.main import main

MODULES = ["sheepsearch", "sheepsearch.openspiel", "sheepsearch.pettingzoo"]
TRAINING = [f"sheepsearch.games.{game}.training" for game in ("battle_sheep", "sheep_collapse", "mont_saint_michel")]
SPECIAL_METHODS = {"__eq__", "__hash__", "__iter__", "__len__", "__getitem__", "__str__", "_repr_svg_"}
MADE_ONLY_BY_THE_LIBRARY = {"Position"}

_RECORD = "battle-sheep board=3A.../...3B moves=a1-d1:2,d2-a2:2"
_LIMITS = "--nodes 200 --threads 1"
QUESTIONS = [
    "show endgame --json",
    "show nonsense --batch",
    "moves endgame --json",
    "moves mont-saint-michel --json",
    "perft endgame --depth 1 --divide --threads 1 --json",
    f"best midgame --top 2 {_LIMITS} --json",
    f"best '0,0|1,0|2,0|3,0|0,0h2|3,0t2|h' {_LIMITS} --json",
    f"best mont-race {_LIMITS} --json",
    "solve 'battle-sheep board=3A.../...3B' --margin --all --threads 1 --json",
    f"solve opening {_LIMITS} --json",
    "solve 'mont-saint-michel seed=1' --depth 1 --threads 1 --json",
    "solve last-evening --all --threads 1 --json",
    "plan dawn --json",
    "match endgame random random --rounds 2 --parallel 1 --sprt 0 10 --json",
    f"review '{_RECORD}' {_LIMITS} --json",
    "bench battle-sheep --repeats 3 --threads 1 --json",
]


class _Unspelled:
    def __repr__(self):
        return "..."


def signature(function):
    """As in a `def`, without annotations. A default that is no literal is written `...`."""
    parameters = []
    for parameter in inspect.signature(function).parameters.values():
        default = parameter.default
        if default is not parameter.empty:
            try:
                ast.literal_eval(repr(default))
            except (SyntaxError, ValueError):
                default = _Unspelled()
        parameters.append(parameter.replace(annotation=parameter.empty, default=default))
    return str(inspect.Signature(parameters))


def describe_class(kind):
    members = {}
    for base in reversed(kind.__mro__):
        if base.__module__.startswith("sheepsearch"):
            for name, member in vars(base).items():
                if name.startswith("_") and name not in SPECIAL_METHODS:
                    continue
                is_method = inspect.isfunction(member) or isinstance(member, classmethod | staticmethod)
                members[name] = {"signature": signature(getattr(kind, name))} if is_method else {}
    if dataclasses.is_dataclass(kind):
        members |= {field.name: {} for field in dataclasses.fields(kind)}
    described = {"is_a": [base.__name__ for base in kind.__mro__[1:-1]], "members": members}
    if not issubclass(kind, Exception) and kind.__name__ not in MADE_ONLY_BY_THE_LIBRARY:
        described["signature"] = signature(kind.__init__ if inspect.isfunction(kind.__init__) else kind)
    return described


def describe(value):
    if inspect.isclass(value):
        return describe_class(value)
    if callable(value):
        return {"signature": signature(value)}
    return {"value": value} if isinstance(value, int) else {"holds": list(value)}


def names(module_name):
    module = importlib.import_module(module_name)
    return {name: describe(getattr(module, name)) for name in module.__all__}


def homes(module_name):
    """The full paths by which pickles name the public classes."""
    module = importlib.import_module(module_name)
    values = [getattr(module, name) for name in module.__all__]
    return {f"{value.__module__}:{value.__name__}": value.__name__ for value in values if inspect.isclass(value)}


def documented(described, words):
    """Without the names, and the members of classes, that the docs do not mention."""
    kept = {name: value for name, value in described.items() if name in words or name in SPECIAL_METHODS}
    for value in kept.values():
        if "members" in value:
            value["members"] = documented(value["members"], words)
    return kept


def describe_parameter(parameter):
    described = {"values": 0 if getattr(parameter, "is_flag", False) else parameter.nargs}
    if isinstance(parameter.type, click.Choice):
        described["choices"] = list(parameter.type.choices)
    if described["values"] and isinstance(parameter.default, str | int | float):
        described["default"] = str(parameter.default)
    return described


def describe_command(command):
    described, required, arguments = {}, [], 0
    for parameter in command.params:
        if isinstance(parameter, click.Argument):
            arguments += 1
            spellings = [f"argument {arguments}"]
        else:
            spellings = [*parameter.opts, *parameter.secondary_opts]
        described |= dict.fromkeys(spellings, describe_parameter(parameter))
        if parameter.required:
            required.append(spellings[0])
    return described | {"required": required}


def commands():
    context = click.Context(main)
    found = {name: describe_command(main.get_command(context, name)) for name in main.list_commands(context)}
    return {"sheepsearch": describe_command(main), **found}


def training(module):
    usage = subprocess.run([sys.executable, "-m", module, "--help"], capture_output=True, text=True, check=True)
    return sorted(set(re.findall(r"--[a-z-]+", usage.stdout)))


def key_paths(data, prefix=""):
    """Such as `candidates[].move`. The keys of `divide` and `owners` are moves and hexes, and no part of the format."""
    if isinstance(data, list):
        for item in data:
            yield from key_paths(item, f"{prefix}[]")
    elif isinstance(data, dict) and prefix not in ("divide", "owners"):
        for key, value in data.items():
            path = f"{prefix}.{key}" if prefix else key
            yield path
            yield from key_paths(value, path)


def json_keys(question):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        answer = CliRunner().invoke(main, question, catch_exceptions=False)
    assert answer.stdout, answer.stderr
    return sorted(set(key_paths(json.loads(answer.stdout))))


if __name__ == "__main__":
    docs = " ".join(path.read_text(encoding="utf-8") for path in Path(sys.argv[1]).rglob("*.md"))
    words = set(re.findall(r"\w+", docs))
    surface = {
        "names": {module: documented(names(module), words) for module in MODULES},
        "homes": {module: homes(module) for module in MODULES},
        "commands": commands(),
        "training": {module: training(module) for module in TRAINING},
        "json": {question: json_keys(question) for question in QUESTIONS},
    }
    print(json.dumps(surface, indent=1))
