"""Small parts of sentences."""

from . import cells


def counted(count: int, one: str, many: str = "") -> str:
    return f"1 {one}" if count == 1 else f"{count} {many or one + 's'}"


def sentence(words: str) -> str:
    """Messages and descriptions start in lower case and have no full stop. A cell's name keeps its case."""
    is_cell = cells.parse_cell(words.partition(" ")[0]) is not None
    opening = words if is_cell else words[:1].upper() + words[1:]
    return opening if opening.endswith((".", "?")) else f"{opening}."
