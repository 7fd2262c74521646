"""The example positions that ship with the engine."""

from dataclasses import dataclass

import sheepsearch_seeds


@dataclass(frozen=True)
class Example:
    name: str
    summary: str
    text: str  # for `parse`


def examples() -> dict[str, Example]:
    """By name. Each is a file whose first line is a comment that sums it up."""
    found = {}
    for path in sorted((sheepsearch_seeds.FOLDER / "examples").glob("*.txt")):
        text = path.read_text(encoding="utf-8")
        found[path.stem] = Example(path.stem, text.partition("\n")[0].lstrip("# "), text)
    return found
