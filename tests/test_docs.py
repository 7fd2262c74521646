"""The manual is true: its commands run, its Python examples hold, and its links and paths lead somewhere.

Every line of a `sh` block is run, page by page, in a folder with the files of `docs/examples`. A comment on the line
above a block, which readers do not see, changes what happens to it:

    <!-- not run: REASON -->    The lines are not run. Those of sheepsearch must still have valid options.
    <!-- file: NAME -->         The block is saved as a file, for the commands that follow.
    <!-- printed -->            The last command printed these lines, in this order. `...` stands for others.
"""

import doctest
import itertools
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

import sheepsearch
from sheepsearch_cli.main import main

ROOT = Path(__file__).parent.parent
PAGES = ["README.md", *sorted(path.relative_to(ROOT).as_posix() for path in (ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- (?P<mark>[^\n]*) -->\n)?```(?P<language>\w*)\n(?P<text>.*?)^```$", re.S | re.M)
SHELL_LINE = re.compile(r"^(\$ )?(sheepsearch|uv|pip|pytest|python) ", re.M)
PORTABLE = re.compile(r"""([\w ./:=,+-]| > |"[^"$`%!\\]*")*""")
SOURCE_PATH = re.compile(r"`((?:benchmarks|cli|docs|kernels|seeds|sheepsearch|tests|\.ci)/[\w./-]*)`")
NOT_PATHS = re.compile(r"my.game|-v0$")  # the game that a reader adds, and PettingZoo's names
PYTHON_PAGES = {"docs/api.md": [], "docs/adapters.md": ["pyspiel", "pettingzoo"]}  # with the modules that each needs

# These commands would use all the time that they have, so they get less unless the page shows their answer.
# Click takes the last of a repeated option.
SHORT_TIMES = {"best": "0.1", "review": "0.02"}


class Block(NamedTuple):
    mark: str
    language: str
    text: str


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page):
    return [Block(found["mark"] or "", found["language"], found["text"]) for found in BLOCK.finditer(read(page))]


def prose(page):
    return BLOCK.sub("", read(page))


def words_of(line):
    return shlex.split(line.removeprefix("uv run "), comments=True)


def run(cli, line, hurry=True):
    """Run a shell line, which must succeed, and return what it printed. It gets one thread."""
    words = words_of(line)
    if words[0] != "sheepsearch" or "|" in words:
        return run_in_shell(line)
    target = None
    if words[-2] == ">":
        *words, _, target = words
    _, name, *arguments = words
    if hurry and name in SHORT_TIMES:
        arguments += ["--time", SHORT_TIMES[name]]
    if any("--threads" in option.opts for option in main.commands[name].params):
        arguments += ["--threads", "1"]
    done = cli(name, *arguments, input="")
    assert done.exit_code == 0, f"{line}\n{done.stderr}"
    if target:
        Path(target).write_text(done.stdout, encoding="utf-8")
    return done.stdout


def run_in_shell(line):
    if not shutil.which("bash"):
        pytest.skip("needs bash")
    define = f'sheepsearch() {{ {shlex.quote(sys.executable)} -m sheepsearch_cli "$@"; }}'
    script = f"set -eo pipefail\n{define}\n{line}"
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, f"{line}\n{done.stderr}"
    return done.stdout


def check_options(line):
    """Parse a line of sheepsearch without running it."""
    match words_of(line):
        case ["sheepsearch", name, *arguments] if not name.startswith("-"):
            main.commands[name].make_context(name, arguments)


def check_printed(expected, printed):
    remaining = iter(line.rstrip() for line in printed.splitlines())
    for line in expected.splitlines():
        start = line.removesuffix("...")
        is_found = (
            line in remaining if start == line else not start or any(each.startswith(start) for each in remaining)
        )
        assert is_found, f"{line!r} is not where it should be in:\n{printed}"


@pytest.mark.parametrize("page", PAGES)
def test_shell_lines(cli, page):
    printed = ""
    shutil.copytree(ROOT / "docs" / "examples", Path(), dirs_exist_ok=True)
    for block, following in itertools.pairwise([*blocks(page), Block("", "", "")]):
        lines = [line for line in block.text.splitlines() if block.language == "sh" and words_of(line)]
        match block.mark.partition(": "):
            case "", _, _:
                for line in lines:
                    printed = run(cli, line, hurry=following.mark != "printed")
            case "not run", _, reason if reason:
                for line in lines:
                    check_options(line)
            case "file", _, name:
                Path(name).write_text(block.text, encoding="utf-8")
            case "printed", _, _:
                check_printed(block.text, printed)
            case _:
                pytest.fail(f"{block.mark!r} is not a mark")


def test_every_command_pastes_into_any_shell():
    """Outside double quotes, only signs that bash, zsh, PowerShell and cmd.exe all leave alone. `>` saves in each."""
    lines = [
        line for page in PAGES for block in blocks(page) if block.language == "sh" for line in block.text.splitlines()
    ]
    helps = [command.help for name, command in main.commands.items() if name != "completion"]
    lines += [line for text in [main.help, *helps] for line in re.split("Examples?:", text)[-1].splitlines()]
    lines += [each.suggestion for each in sheepsearch.examples().values()]
    assert len(lines) > 80
    assert [line for line in lines if not PORTABLE.fullmatch(line)] == []


@pytest.mark.parametrize("page", PAGES)
def test_no_shell_line_stands_outside_a_shell_block(page):
    indented = re.findall(r"^ {4,}(.*)", prose(page), re.M)
    fenced = [block.text for block in blocks(page) if block.language != "sh"]
    assert [text for text in [*indented, *fenced] if SHELL_LINE.search(text)] == []


@pytest.mark.parametrize("page", PAGES)
def test_commands_within_sentences_have_valid_options(page):
    for line in re.findall(r"`(sheepsearch [^`]*)`", prose(page)):
        check_options(line)


@pytest.mark.parametrize("page", PYTHON_PAGES)
def test_python_examples(page):
    for module in PYTHON_PAGES[page]:
        pytest.importorskip(module)
    text = "\n".join(block.text for block in blocks(page) if block.language == "pycon")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert (failed, tried > 10) == (0, True)


def anchors(path):
    """The names that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(path), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each relative link."""
    for target in re.findall(r'(?:\]\(|src=")([^)"]+)', prose(page)):
        if "://" not in target:
            name, _, anchor = target.partition("#")
            path = (ROOT / page).parent / name if name else ROOT / page
            yield Path(os.path.normpath(path)), anchor


@pytest.mark.parametrize("page", PAGES)
def test_links_resolve(page):
    for path, anchor in links(page):
        assert path.exists()
        assert not anchor or anchor in anchors(path), f"{path.name} has no #{anchor}"


def test_the_readme_links_to_every_page():
    linked = {path for path, _ in links("README.md")}
    assert [page for page in PAGES[1:] if ROOT / page not in linked] == []


@pytest.mark.parametrize("page", PAGES)
def test_source_paths_exist(page):
    paths = [path for path in SOURCE_PATH.findall(prose(page)) if not NOT_PATHS.search(path)]
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_every_command_is_listed():
    assert [name for name in main.commands if f"`{name}`" not in read("docs/commands.md")] == []


@pytest.mark.parametrize("name", sheepsearch.examples())
def test_each_example_has_a_command_to_try(cli, name):
    suggestion = sheepsearch.examples()[name].suggestion
    assert name in words_of(suggestion)
    assert suggestion in cli("examples").stdout
    run(cli, suggestion)


@pytest.mark.parametrize(("name", "move"), [("only-move", "g3-f4:2"), ("last-evening", "n")])
def test_an_example_has_just_one_move_that_does_not_lose(name, move):
    found = sheepsearch.solve(sheepsearch.parse(sheepsearch.examples()[name].text), all_moves=True, threads=1)
    assert [each.move for each in found.candidates if each.result != "loss"] == [move]
