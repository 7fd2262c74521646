"""What a move does, in one sentence. Every number in it is counted on the board."""

from collections.abc import Iterator

from sheepsearch.engine.root_move import RootMove
from sheepsearch.text.cells import PLAYERS, Cell, cell_name

from .endings import ending_of
from .explanations import count_hexes
from .game import BattleSheep
from .land import Land
from .notation import Slide, read_placement, read_slide, read_tile
from .shapes import beside

_MOST_EFFECTS = 2
_MANY_EQUALS = 2
_CLOSE_LEAD = 1.0  # hexes, within which the largest flock may decide
_TALL = 4  # sheep, in a stack whose last way out is worth a mention


def reason(game: BattleSheep, found: RootMove, with_reply: bool) -> str:
    """Further sentences say what the expected reply does, and how many moves are as good."""
    move, *later = found.line
    ending = ending_of(found)
    after = game.after(game.moves[move])
    is_close = abs(ending.leads[found.player]) < _CLOSE_LEAD
    sentences = [_what_it_does(game, after, move, is_close)]
    if with_reply and later and after.is_sliding and after.turn.mover != game.turn.mover:
        effects = _effects(after, after.after(after.moves[later[0]]), is_close)
        if effects:
            sentences.append(f"{PLAYERS[after.turn.mover]} can answer {later[0]}, which {effects}.")
    if found.equals >= _MANY_EQUALS:
        as_good = "as good" if ending.is_final and game.players == 2 else "about as good"
        sentences.append(f"At least {found.equals} other moves are {as_good}.")
    return " ".join(sentences)


def _what_it_does(game: BattleSheep, after: BattleSheep, move: str, is_close: bool) -> str:
    if tile := read_tile(move):
        return _of_tile(game, tile)
    if cell := read_placement(move):
        return _of_placement(Land(after.snapshot), cell)
    slide = read_slide(move)
    assert slide
    if not after.turn.codes:
        return "It ends the game."
    split = _of_split(Land(after.snapshot), slide)
    effects = _effects(game, after, is_close) if game.is_sliding else ""
    return f"It {effects}; {split}." if effects else f"{split[0].upper()}{split[1:]}."


def _of_tile(game: BattleSheep, tile: list[Cell]) -> str:
    touched = len(beside(tile) & set(game.cells))
    place = f"touches {count_hexes(touched)} of the pasture" if touched else "starts the pasture"
    left = game.tiles_left - 1
    return f"The tile {place}, with {left} more to come." if left else f"The tile {place}, and is the last."


def _of_placement(land: Land, cell: Cell) -> str:
    exits = len(land.exits(cell))
    ways = "1 way out" if exits == 1 else f"{exits} ways out"
    if land.stacks.keys() <= {cell}:
        return f"The stack has {ways}, and can get to {count_hexes(len(land.room([cell])))}."
    nearest = len(land.nearest_to(cell))
    return f"The stack has {ways}, and is the nearest one to {nearest} of the {len(land.free)} free hexes."


# ---- What a slide does to the others


def _effects(game: BattleSheep, after: BattleSheep, is_close: bool) -> str:
    """The weightiest ones, joined; empty if there are none."""
    old, new = Land(game.snapshot), Land(after.snapshot)
    mover = game.turn.mover
    rivals = [player for player in range(game.players) if player != mover]
    clauses = [
        *_sealing(old, new, mover),
        *(clause for rival in rivals for clause in _trapping(old, new, rival)),
        *(clause for rival in rivals for clause in _squeezing(old, new, rival)),
        *(_joining(old, new, mover) if is_close else ()),
    ]
    return " and ".join(clauses[:_MOST_EFFECTS])


def _sealing(old: Land, new: Land, mover: int) -> Iterator[str]:
    if sealed := new.private(mover) - old.private(mover):
        yield f"seals off {count_hexes(len(sealed))} for {PLAYERS[mover]}"


def _trapping(old: Land, new: Land, rival: int) -> Iterator[str]:
    shut_in = [cell for cell in new.stacks_of(rival) if old.exits(cell) and not new.exits(cell)]
    in_stacks = sum(new.stacks[cell].sheep - 1 for cell in shut_in)
    more = new.trapped(rival) - old.trapped(rival)
    if shut_in and more >= 1 and in_stacks >= more:
        yield f"traps {in_stacks} of {PLAYERS[rival]}'s sheep on {' and '.join(map(cell_name, shut_in))}"
    elif more >= 1:
        yield f"leaves {more}{' more' if old.trapped(rival) else ''} of {PLAYERS[rival]}'s sheep without room"


def _squeezing(old: Land, new: Land, rival: int) -> Iterator[str]:
    for cell in new.stacks_of(rival):
        sheep = new.stacks[cell].sheep
        if sheep >= _TALL and len(new.exits(cell)) == 1 < len(old.exits(cell)):
            yield f"leaves {PLAYERS[rival]}'s {sheep} sheep on {cell_name(cell)} one way out"


def _joining(old: Land, new: Land, mover: int) -> Iterator[str]:
    before, after = old.largest_flock(mover), new.largest_flock(mover)
    if after > before + 1:
        yield f"joins {PLAYERS[mover]}'s flocks into one of {after}, for the tie-break"


# ---- Why that many sheep go


def _of_split(land: Land, slide: Slide) -> str:
    origin, target = cell_name(slide.origin), cell_name(slide.target)
    going = slide.sheep
    staying = land.stacks[slide.origin].sheep if slide.origin in land.stacks else 1
    if going == staying == 1:
        return f"the last spare sheep on {origin} takes {target}"
    if going == 1 and not land.exits(slide.target):
        return f"only one sheep goes, because {target} is a dead end"
    if staying == 1 and not land.exits(slide.origin):
        return f"all but one go, because {origin} has no way out afterwards"
    if _is_filled_by(land, slide.target):
        return f"{going} sheep go, just enough for {target} and the {count_hexes(going - 1)} beyond it"
    if _is_filled_by(land, slide.origin):
        return f"{staying} sheep stay, just enough for {origin} and the {count_hexes(staying - 1)} behind it"
    ahead, behind = (_outlet(land, cell) for cell in (slide.target, slide.origin))
    if going == 1:
        return f"one sheep takes {target}, and the {staying} that stay {behind}"
    if staying == 1:
        return f"one sheep holds {origin}, and the {going} that go {ahead}"
    return f"the {going} sheep that go {ahead}, and the {staying} that stay {behind}"


def _outlet(land: Land, cell: Cell) -> str:
    """What the sheep on this hex have to look forward to."""
    if nearest := land.nearest_to(cell):
        return f"are nearest to {count_hexes(len(nearest))}"
    room = land.room([cell])
    return f"can fight for {count_hexes(len(room))}" if room else "are shut in"


def _is_filled_by(land: Land, cell: Cell) -> bool:
    """Whether this stack has a sheep for each hex of its room, which no other stack can get to."""
    if cell not in land.stacks:
        return False
    room = land.room([cell])
    others = [other for other in land.stacks if other != cell]
    return len(room) == land.stacks[cell].sheep - 1 and not room & beside(others)
