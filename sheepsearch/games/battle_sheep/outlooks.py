"""What is expected after a move: chances, hexes and owners that agree with each other and with what is proven."""

from dataclasses import replace

import numpy as np

from sheepsearch.engine.analysis import Analysis, Outlook, Ranked
from sheepsearch.engine.chances import final_chances, shared_out
from sheepsearch.text.cells import cell_name
from sheepsearch_kernels.battle_sheep.rules import tiles
from sheepsearch_kernels.battle_sheep.rules.moves import MAX_SHEEP
from sheepsearch_kernels.lowlevel.jit import Array, Record

from .game import BattleSheep
from .prospects import prospects_of, sharpened

_FITTING_STEPS = 4  # of Newton's method
_DAMPING = 0.7  # all players take their steps at once
_LEAST_SLOPE = 0.05


def outlook_of(game: BattleSheep, analysis: Analysis, ranked: Ranked) -> Outlook:
    mover = game.turn.mover
    after = game.after(ranked.choice)
    line, end = [], game
    for code in analysis.line_from(ranked.choice):
        line.append(end.move_name(code))
        end = end.after(code)

    has_exact_leads = ranked.is_final and ranked.lead_bounds is not None and game.players == 2
    if game.tiles_left:
        prospects = prospects_of(after)
    elif analysis.tree and not has_exact_leads:
        prospects = prospects_of(after, analysis.tree.nodes, analysis.tree.edges)
    else:
        prospects = prospects_of(end)

    rough = sharpened(prospects["chances"][: game.players]).tolist()
    chances = shared_out(after, mover, ranked.win_chance, rough, ranked.losers)
    is_exact = ranked.proven and (ranked.win_chance == 1 or game.players == 2)
    # A shared win gives nobody more than a half.
    draw_chance = float(max(chances) < 1) if is_exact else min(float(prospects["draw"]), 2 * (1 - max(chances)), 1.0)
    hexes, leads = _hexes_and_leads(after, mover, prospects, _lead_bounds(ranked))
    owners = _owners(game, prospects, hexes)
    if owners and game.players > 2:  # in a crowd, the players' hopes may add up to more hexes than there are
        hexes = _fitted(after, _held(game) + np.sum(list(owners.values()), axis=0))
    return Outlook(chances, is_exact, tuple(line), draw_chance, hexes.tolist(), leads.tolist(), owners, has_exact_leads)


def final_outlook(game: BattleSheep, move: str) -> Outlook:
    end = game.after(game.moves[move])
    prospects = prospects_of(end)
    hexes, leads = (prospects[name][: game.players].astype(float) for name in ("hexes", "leads"))
    owners = _owners(game, prospects, hexes)
    return Outlook(
        final_chances(end), True, (move,), float(prospects["draw"]), hexes.tolist(), leads.tolist(), owners, True
    )


def outlook_before(game: BattleSheep, move: str, later: Outlook) -> Outlook:
    owners = None
    if later.owners and not game.tiles_left:
        taken = [float(player == game.turn.mover) for player in range(game.players)]
        owners = {name: later.owners.get(name, taken) for name in _free_hexes(game)}
    return replace(later, line=(move, *later.line), owners=owners)


def _lead_bounds(ranked: Ranked) -> tuple[int, int]:
    if ranked.lead_bounds:
        return ranked.lead_bounds
    is_never_behind = ranked.proven and ranked.win_chance > 0
    is_never_ahead = ranked.proven and ranked.win_chance < 1
    return 0 if is_never_behind else -MAX_SHEEP, 0 if is_never_ahead else MAX_SHEEP


def _hexes_and_leads(game: BattleSheep, player: int, prospects: Record, bounds: tuple[int, int]) -> tuple[Array, Array]:
    """`bounds` are on the player's lead. The network's leads are better than its hexes, so the hexes give way."""
    hexes, leads = (prospects[name][: game.players].astype(float) for name in ("hexes", "leads"))
    least, most = _held(game), _ceilings(game)
    room = _board_size(game)
    spare = room - least.sum()
    most = np.minimum(most, least + spare)
    for each in range(game.players):
        others = np.arange(game.players) != each
        leads[each] = np.clip(leads[each], least[each] - most[others].max(), most[each] - least[others].max())
    leads[player] = np.clip(leads[player], *bounds)
    if game.players > 2:
        return _fitted(game, hexes), leads
    leads[1 - player] = -leads[player]
    mean = np.clip(hexes.mean(), (least - leads / 2).max(), min((most - leads / 2).min(), room / 2))
    return mean + leads / 2, leads


def _fitted(game: BattleSheep, hexes: Array) -> Array:
    """Within each player's bounds, and together within the board."""
    least, most = _held(game), _ceilings(game)
    hopes = np.clip(hexes, least, most) - least
    spare = _board_size(game) - least.sum()
    return least + (hopes if hopes.sum() <= spare else hopes * spare / hopes.sum())


def _ceilings(game: BattleSheep) -> Array:
    return np.array([most for _, most in game.score_bounds()])


def _board_size(game: BattleSheep) -> int:
    return len(game.cells) + len(tiles.SHAPES[0]) * game.tiles_left


def _held(game: BattleSheep) -> Array:
    return np.array([0 if game.tiles_left else game.hexes_of(player) for player in range(game.players)])


def _free_hexes(game: BattleSheep) -> dict[str, int]:
    """Their numbers by name."""
    free = int(game.state["free"])
    return {cell_name(cell): index for index, cell in enumerate(game.cells) if (free >> index) & 1}


def _owners(game: BattleSheep, prospects: Record, hexes: Array) -> dict[str, list[float]] | None:
    """Each player's odds are scaled until their chances add up to the hexes that they are still expected to take."""
    if game.tiles_left:
        return None
    free = _free_hexes(game)
    chances = prospects["owners"][list(free.values()), : game.players].astype(float)
    nobody = (1 - chances.sum(axis=1, keepdims=True)).clip(min=0)
    to_take = hexes - _held(game)
    for _ in range(_FITTING_STEPS):
        slopes = (chances * (1 - chances)).sum(axis=0) + _LEAST_SLOPE
        chances *= np.exp(_DAMPING * ((to_take - chances.sum(axis=0)) / slopes).clip(-1, 1))
        totals = chances.sum(axis=1, keepdims=True) + nobody
        chances /= totals
        nobody /= totals
    return dict(zip(free, chances.tolist(), strict=True))
