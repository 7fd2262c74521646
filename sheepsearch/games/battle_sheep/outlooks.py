"""What is expected after a move: chances, hexes and owners that agree with each other and with what is proven."""

from dataclasses import replace

import numpy as np

from sheepsearch.engine.analysis import Analysis, Outlook, Ranked
from sheepsearch.engine.chances import final_chances, shared_out
from sheepsearch.text.cells import cell_name
from sheepsearch_kernels.battle_sheep.rules.moves import MAX_SHEEP
from sheepsearch_kernels.lowlevel.jit import Array, Record

from .game import BattleSheep
from .prospects import prospects_of, sharpened

_FITTING_STEPS = 4  # of Newton's method
_DAMPING = 0.7  # all players take their steps at once
_LEAST_SLOPE = 0.05


def outlook_of(game: BattleSheep, analysis: Analysis, ranked: Ranked) -> Outlook:
    mover = game.turn.mover
    line, end = [], game
    for code in analysis.line_from(ranked.choice):
        line.append(end.move_name(code))
        end = end.after(code)

    has_exact_leads = ranked.is_final and ranked.lead_bounds is not None and game.players == 2
    if game.tiles_left:
        prospects = prospects_of(game.after(ranked.choice))
    elif analysis.tree and not has_exact_leads:
        prospects = prospects_of(game.after(ranked.choice), analysis.tree.nodes, analysis.tree.edges)
    else:
        prospects = prospects_of(end)

    rough = sharpened(prospects["chances"][: game.players]).tolist()
    chances = shared_out(game, mover, ranked.win_chance, rough)
    is_exact = ranked.proven and (ranked.win_chance == 1 or game.players == 2)
    # A shared win gives nobody more than a half.
    draw_chance = float(max(chances) < 1) if is_exact else min(float(prospects["draw"]), 2 * (1 - max(chances)), 1.0)
    hexes, leads = _hexes_and_leads(game, prospects, _lead_bounds(ranked))
    owners = _owners(game, prospects, hexes)
    if owners and game.players > 2:  # in a crowd, the players' hopes may add up to more hexes than there are
        hexes = np.minimum(_held(game) + np.sum(list(owners.values()), axis=0), game.rules["sheep"])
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


def _hexes_and_leads(game: BattleSheep, prospects: Record, bounds: tuple[int, int]) -> tuple[Array, Array]:
    """The network's leads are better than the differences of its hexes, so with two players the hexes give way."""
    mover = game.turn.mover
    hexes, leads = (prospects[name][: game.players].astype(float) for name in ("hexes", "leads"))
    leads[mover] = np.clip(leads[mover], *bounds)
    if game.players == 2:
        leads[1 - mover] = -leads[mover]
        hexes = hexes.mean() + leads / 2
        hexes += max(0.0, (_held(game) - hexes).max())
        hexes -= max(0.0, hexes.max() - game.rules["sheep"])
    return hexes, leads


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
