"""The tree of variations, as the rows of a list of moves."""

from .messages import Row, Step
from .study import Study
from .tree import CHANCE, Node

_LONGEST_RUN = 2  # of chance's moves that is spelled out


def rows_of(study: Study) -> list[Row]:
    """A move's alternatives come right after it, and then its own line goes on."""
    rows: list[Row] = []
    last: Node | None = None

    def onward(node: Node, depth: int) -> list[tuple[Node, int, bool]]:
        """All moves after the game's end are variations."""
        if node is study.tree.game_end:
            return [(child, 1, True) for child in reversed(node.children)]
        return [(child, depth, False) for child in node.children[:1]]

    waiting = onward(study.tree.root, 0)
    while waiting:
        node, depth, opens = waiting.pop()
        assert node.parent and node.mover
        text = " ".join(study.seen_move(node)) or "set:?"
        if opens or not node.goes_on or node.parent is not last:
            rows.append(Row(node.mover, node.number, depth, [Step([node.id], text)], opens))
        elif node.mover == CHANCE:
            run = rows[-1].steps[-1]
            run.ids.append(node.id)
            is_short = len(run.ids) <= _LONGEST_RUN
            run.text = f"{run.text} {text}" if is_short else f"{run.text.split()[0]} and {len(run.ids) - 1} more"
        else:
            rows[-1].steps.append(Step([node.id], text))
        last = node
        waiting += onward(node, depth)
        if not opens:
            waiting += [(other, depth + 1, True) for other in reversed(node.parent.children[1:])]
    return rows
