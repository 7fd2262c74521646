"""The project as users get it: installed without extras, and run from another folder."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tomllib
import urllib.parse
import urllib.request
import zipfile
from pathlib import Path

import pytest

import sheepsearch
from tests.board.driver import Server

ROOT = Path(__file__).parent.parent
UV = os.environ.get("UV") or shutil.which("uv")
IDENTITY = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
WEB_PACKAGES = ["anyio", "h11", "httptools", "idna", "ifaddr", "msgspec", "segno", "starlette", "uvicorn", "websockets"]
SOMETIMES_NEEDED = {"colorama", "typing-extensions"}  # by the system and by Python's version

pytestmark = pytest.mark.skipif(
    not (UV and shutil.which("git") and (ROOT / ".git").exists()), reason="needs uv and git"
)


def run(*command, cwd, check=True):
    clean = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "GIT_", "VIRTUAL"))}
    done = subprocess.run(command, cwd=cwd, env=clean, capture_output=True, encoding="utf-8")
    assert done.returncode == 0 or not check, done.stderr
    return done.stdout if check else done.stderr


@pytest.fixture
def repository(tmp_path):
    """What a commit of the work tree would hold."""
    copy = tmp_path / "repository"
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    for command in (["init"], ["add", "."], [*IDENTITY, "commit", "-m", "copy"]):
        run("git", *command, cwd=copy)
    return copy


def test_the_package_has_the_version_of_the_code():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert project["version"] == sheepsearch.__version__


def test_the_distributions_hold_the_sources_and_no_bytecode(repository, tmp_path):
    sources = set(run("git", "ls-files", cwd=repository).splitlines()) - {".gitignore"}
    for folder in {path.parent for path in repository.rglob("*.py")}:  # as a test run leaves them
        (folder / "__pycache__").mkdir()
        (folder / "__pycache__" / "left.cpython-311.pyc").touch()
    run(UV, "build", "--sdist", "--wheel", "--python", sys.executable, "--out-dir", "dist", repository, cwd=tmp_path)

    with tarfile.open(next(tmp_path.glob("dist/*.tar.gz"))) as archive:
        in_sdist = {name.partition("/")[2] for name in archive.getnames()}
    with zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))) as archive:
        in_wheel = set(archive.namelist())
    assert sources - in_sdist == set()
    assert [name for name in in_sdist | in_wheel if name.endswith(".pyc")] == []


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_install_runs_elsewhere(way, repository, tmp_path):
    source = f"git+{repository.as_uri()}"
    if way == "wheel":
        run(UV, "build", "--python", sys.executable, "--out-dir", "dist", repository, cwd=tmp_path)
        (source,) = (tmp_path / "dist").glob("*.whl")
    run(UV, "venv", "--python", sys.executable, "venv", cwd=tmp_path)
    run(UV, "pip", "install", "--python", "venv", "--no-compile-bytecode", source, cwd=tmp_path)
    repository.rename(tmp_path / "gone")
    scripts = tmp_path / "venv" / ("Scripts" if sys.platform == "win32" else "bin")

    installed = json.loads(run(UV, "pip", "list", "--python", "venv", "--format", "json", cwd=tmp_path))
    assert {package["name"] for package in installed} - SOMETIMES_NEEDED == {
        "sheepsearch",
        "beautifulsoup4",
        "soupsieve",
        "filelock",
        "tomli-w",
        "click",
        "numba",
        "llvmlite",
        "numpy",
        "platformdirs",
        *WEB_PACKAGES,
    }
    refusal = run(scripts / "python", "-c", "import sheepsearch.openspiel", cwd=tmp_path, check=False)
    assert 'pip install ".[openspiel]"' in refusal

    (site,) = (path.parent for path in (tmp_path / "venv").rglob("sheepsearch_seeds"))
    for package in [ROOT / "sheepsearch", *ROOT.glob("[cks]*/sheepsearch_*")]:
        shipped = (path for path in package.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
        assert [path for path in shipped if not (site / path.relative_to(package.parent)).exists()] == []

    lines = [f"{game} seed=1" for game in sheepsearch.GAMES]
    shown = run(scripts / "sheepsearch", "show", "--batch", "\n".join(lines), cwd=tmp_path).splitlines()
    assert [json.loads(line)["position"] for line in shown] == [str(sheepsearch.parse(line)) for line in lines]
    found = json.loads(run(scripts / "sheepsearch", "best", "midgame", "--nodes", "100", "--json", cwd=tmp_path))
    assert found["move"] in sheepsearch.parse(sheepsearch.examples()["midgame"].text).moves()

    if way == "wheel":
        with Server(tmp_path / "games", program=[scripts / "sheepsearch"]) as board:
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(urllib.parse.urljoin(board.address, "main.js")) as script:
                assert script.read() == (ROOT / "cli/sheepsearch_cli/board/page/main.js").read_bytes()
