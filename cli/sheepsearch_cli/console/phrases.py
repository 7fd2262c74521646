"""Parts of answers that several commands print."""

import sheepsearch


def effort(nodes: int, seconds: float) -> str:
    digits = 2 if seconds >= 0.1 else 4
    return f"{counted(nodes, 'node')} in {seconds:.{digits}f} s"


def counted(count: int, noun: str) -> str:
    """As in `1 node` and `2,000 nodes`."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def candidate_lines(found: sheepsearch.Best) -> list[str]:
    """Once any win chance is proven, each says whether it is."""
    turns = [" ".join(each.line) for each in found.candidates]
    width = max(map(len, turns))
    is_any_proven = any(each.proven for each in found.candidates)
    lines = []
    for each, turn in zip(found.candidates, turns, strict=True):
        line = f"  {each.win_chance:6.1%}  {turn:<{width}}"
        if is_any_proven:
            line += "  (proven)" if each.proven else "  (estimate)"
        lines.append(line.rstrip())
    return lines
