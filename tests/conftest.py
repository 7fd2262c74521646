import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from sheepsearch_cli.main import main

SUITES = Path(__file__).parent / "suites"


def suite(name):
    return [json.loads(line) for line in (SUITES / f"{name}.jsonl").read_text().splitlines()]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Much of a first run is compiling. Tests that need the same kernels go to the same process."""
    groups = dict.fromkeys(["battle_sheep", "adapters"], "hexes")
    groups |= dict.fromkeys(["sheep_collapse", "mont_saint_michel", "toy"], "squares")
    for item in items:
        item.add_marker(pytest.mark.xdist_group(groups.get(item.path.parent.name, item.path.stem)))


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Run a command in this process, in an empty folder. The result has `exit_code`, `stdout` and `stderr`."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, input=None: CliRunner().invoke(main, arguments, input=input, catch_exceptions=False)
