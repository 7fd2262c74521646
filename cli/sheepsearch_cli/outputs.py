"""Writing files. None is replaced unless the user asks, and none is left half written."""

import os
import shutil
import sys
from pathlib import Path

import click

from sheepsearch import MalformedError

force_option = click.option("--force", is_flag=True, help="Replace the file if it exists.")
FILE = click.Path(dir_okay=False, readable=False, path_type=Path)


def claim(path: Path, force: bool) -> None:
    """Check, before the work is done, that its result can go here."""
    if not os.path.isdir(path.parent):  # noqa: PTH112 - Path's method raises for a name that is too long
        raise MalformedError(f"cannot write {path}: there is no folder {path.parent}")
    if force or not os.path.isfile(path):  # noqa: PTH113
        return
    if not (sys.stdin.isatty() and sys.stderr.isatty() and click.confirm(f"Replace {path}?", err=True)):
        raise MalformedError(f"{path} exists: give another name, or --force to replace it")


def write(path: Path, text: str) -> None:
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout
            path.write_text(text, encoding="utf-8")
        else:
            _replace(path.resolve(), text)
    except OSError as error:
        raise MalformedError(f"cannot write {path}: {error.strerror}") from None


def _replace(path: Path, text: str) -> None:
    draft = path.with_name(f".sheepsearch-{os.getpid()}.tmp")
    try:
        draft.write_text(text, encoding="utf-8", errors="replace")
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
