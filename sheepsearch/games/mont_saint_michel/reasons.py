"""Why a move is advised: what it does, the mover's goal, and how the race stands."""

from collections.abc import Iterator

from sheepsearch.text.cells import PLAYERS
from sheepsearch_kernels.lowlevel import records
from sheepsearch_kernels.lowlevel.records import Record
from sheepsearch_kernels.mont_saint_michel.search.outline import Outline, outline_race

from .beliefs import beliefs_of
from .game import MontSaintMichel
from .notation import SIDES, entrance_taken

_NAMES = dict(zip(SIDES, ("north", "east", "south", "west"), strict=True))
_WORTH_TELLING = 1.0  # turns that a rival loses


def reason(game: MontSaintMichel, move: str) -> str:
    """`game` is the mover's view, with its odds."""
    code = game.moves[move]
    if entrance := entrance_taken(code):
        return f"It takes the {_NAMES[entrance]} entrance, which {_colour(game, entrance)}."
    after = game.after(code)
    if after.phase == "over":
        return "It ends the game, which has reached its limit of turns."
    outline = _outline(after)
    sentences = [*_effects(game, after, outline)]
    if after.phase != "reveal":  # else the goal depends on the colour
        sentences.append(_goal(after, outline))
    return " ".join([*sentences, _race(after, outline)])


def _outline(game: MontSaintMichel) -> Outline:
    outline = records.new(Outline)
    outline_race(game.rules, game.state, game.viewer, outline)
    return outline


def _colour(game: MontSaintMichel, entrance: str) -> str:
    possible = game.snapshot.green
    if entrance not in possible:
        return "is known to be red"
    if possible == entrance:
        return "is known to be green"
    percent = min(max(round(100 * beliefs_of(game)[entrance]), 1), 99)
    return f"is {percent}% likely to be green"


def _turns(turns: float) -> str:
    return "1 turn" if round(turns) <= 1 else f"{round(turns)} turns"


def _effects(game: MontSaintMichel, after: MontSaintMichel, outline: Outline) -> Iterator[str]:
    for entrance in sorted(set(filter(None, map(entrance_taken, game.turn.codes)))):
        yield f"It passes up the {_NAMES[entrance]} entrance, which {_colour(game, entrance)}."
    if sheep := after.snapshot.sheep:
        yield f"It looks at the {_NAMES[sheep]} sheep, which {_colour(game, sheep)}."
    lost = outline["turns"] - _outline(game)["turns"]
    for rival in range(game.players):
        if game.side(rival) != game.side(game.viewer) and lost[rival] >= _WORTH_TELLING:
            yield f"It sets {PLAYERS[rival]} back by about {_turns(lost[rival])}."


def _goal(game: MontSaintMichel, outline: Outline) -> str:
    player, risk, look = PLAYERS[game.viewer], outline["risk"], outline["look"]
    gate, sheep = SIDES[risk["entrance"]], SIDES[look["entrance"]]
    if look["turns"] < risk["turns"]:
        return (
            f"{player}'s goal is the {_NAMES[sheep]} sheep; {_route(look)}. Looking first wins in about "
            f"{_turns(look['turns'])}, against {_turns(risk['turns'])} for risking the {_NAMES[gate]} entrance."
        )
    goal = f"{player}'s goal is the {_NAMES[gate]} entrance, which {_colour(game, gate)}; {_route(risk)}."
    if look["turns"] == risk["turns"]:  # there is no sheep that is worth a look
        return goal
    return (
        f"{goal} Risking it wins in about {_turns(risk['turns'])}, "
        f"against {_turns(look['turns'])} for looking at the {_NAMES[sheep]} sheep first."
    )


def _route(plan: Record) -> str:
    gaps = int(plan["gaps"])
    return f"the route lacks {gaps} tile{'s' if gaps > 1 else ''}" if gaps else "the route is complete"


def _race(game: MontSaintMichel, outline: Outline) -> str:
    needs = [f"{PLAYERS[player]} about {_turns(outline['turns'][player])}" for player in range(game.players)]
    first = needs[0].replace(" ", " needs ", 1)
    return f"If nobody gets in the way, {', '.join([first, *needs[1:-1]])} and {needs[-1]}."
