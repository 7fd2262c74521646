"""The changes to a game, kept as small differences so that they can be saved with it."""

from msgspec.structs import replace

from .stored import Change, Game

MOST_CHANGES = 2000
MOST_MOVES = 12_000  # in all changes together


def with_change(before: Game, after: Game, goes_on: bool) -> list[Change]:
    """The changes of `before`, and the one to `after`. If that `goes_on` from the last, the two are undone together."""
    if goes_on:
        if not before.changes:
            return []
        before = undone(before)
    if (before.moves, before.end, before.mode, before.seats) == (after.moves, after.end, after.mode, after.seats):
        return before.changes
    old, new = before.moves, after.moves
    shorter = min(len(old), len(new))
    head = next((place for place in range(shorter) if old[place] != new[place]), shorter)
    tail = next((place for place in range(shorter - head) if old[~place] != new[~place]), shorter - head)
    moves = old[head : len(old) - tail]
    change = Change(head, len(new) - head - tail, moves, before.end, before.cursor, before.mode, before.seats)
    changes = [*before.changes, change][-MOST_CHANGES:]
    while sum(len(each.moves) for each in changes) > MOST_MOVES:
        del changes[0]
    return changes


def undone(game: Game) -> Game:
    """Before its last change. Reviews and proofs stay."""
    *earlier, last = game.changes
    moves = [*game.moves[: last.place], *last.moves, *game.moves[last.place + last.length :]]
    return replace(
        game, moves=moves, end=last.end, cursor=last.cursor, mode=last.mode, seats=last.seats, changes=earlier
    )
