"""The example positions that ship with the engine.

Each is a file in `sheepsearch_seeds` that starts with two comments:

    # Battle Sheep: only one of A's 26 moves wins. Which is it?
    # Try: sheepsearch solve only-move --all
"""

from dataclasses import dataclass
from pathlib import Path

import sheepsearch_seeds

_SUGGESTION_MARK = "# Try: "


@dataclass(frozen=True)
class Example:
    name: str
    summary: str
    text: str  # for `parse`
    suggestion: str = ""  # a command line that shows what the example is for


def examples() -> dict[str, Example]:
    """By name."""
    paths = sorted((sheepsearch_seeds.FOLDER / "examples").glob("*.txt"))
    return {path.stem: _read(path) for path in paths}


def _read(path: Path) -> Example:
    text = path.read_text(encoding="utf-8")
    summary, _, rest = text.partition("\n")
    second_line = rest.partition("\n")[0]
    has_suggestion = second_line.startswith(_SUGGESTION_MARK)
    suggestion = second_line.removeprefix(_SUGGESTION_MARK) if has_suggestion else ""
    return Example(path.stem, summary.lstrip("# "), text, suggestion)
