"""Principal variation search with iterative deepening, and pruned expectimax (Star1) on chance's turns.

There are two sides: the player at the root with their allies, and everybody else together (the paranoid rule).
A value is `2 * share - 1` for the root's side and its negative for the other. Guesses stay inside ±SURE, so that
±1 is always a proof. Threads search the same root and help each other only through the table.
"""

import math

import numpy as np

from .. import contract as game
from ..contract import CHANCE, MAX_MOVES, OVER
from ..lowlevel.bits import as_int
from ..lowlevel.jit import Array, Pointer, Record, inline, kernel, layout
from ..lowlevel.memory import address, advance, assign, blank, clone, field_address
from . import transposition as table
from .counters import count_node, is_stopped
from .ordering import bring_forward, put_first, sort_by_weight
from .transposition import EXACT, LOWER, MISS, TO_THE_END, UPPER

WIN, SURE = 1.0, 0.9999
MAX_DEPTH = 200
MAX_LINE = 32
_NULL_WINDOW = 1e-9
_STACK = 5 * MAX_MOVES
_FULL_DEPTH_MOVES = 2  # later ones are tried at a reduced depth first

JOB = layout(
    # Set by Python
    ("exact", "?"),  # leave no choice out and reduce none
    ("depth_limit", "i8"),
    ("top", "i8"),  # how many root choices get a true value, not only a bound
    ("reduction", "f8"),  # of late moves, in plies for each log(depth) * log(place)
    ("entries", "i8"),
    # The answer so far
    ("depth", "i8"),
    ("ranked", "i8"),
    ("proven", "?"),
    ("has_secrets", "?"),  # values are means over a few worlds, so even a certain one proves nothing
    ("line_length", "i8"),
    ("line", "u4", MAX_LINE),
    ("ranked_moves", "u4", MAX_MOVES),
    ("ranked_values", "f8", MAX_MOVES),
    # Working space
    ("player", "i8"),
    ("guesses", "i8"),  # rises whenever a value may be inexact
    ("root_values", "f8", MAX_MOVES),
    ("moves", "u4", _STACK),  # the choices of each node on the current path, the root's first
    ("weights", "f4", _STACK),
)


@inline
def _guess(rules: Record, state: Record, job: Record) -> float:
    job.guesses += 1
    return max(-SURE, min(SURE, 2 * game.guessed_share(rules, state, job.player) - 1))


@inline
def _side(rules: Record, state: Record, job: Record, mover: int) -> float:
    """1 on the root's side and on chance's turn, else -1."""
    return 1.0 if mover == CHANCE or game.allies(rules, state, job.player) >> mover & 1 else -1.0


@inline
def _reduced(job: Record, depth: int, place: int) -> int:
    if job.exact or place < _FULL_DEPTH_MOVES or depth < 2:
        return depth - 1
    return max(0, depth - 1 - as_int(job.reduction * math.log(depth) * math.log(place)))


@inline
def _total(weights: Pointer, count: int) -> float:
    total = 0.0
    for index in range(count):
        total += weights[index]
    return total


@inline
def _window_for_part(alpha: float, beta: float, known: float, part: float, rest: float) -> tuple[float, float]:
    """Star1. Given a weighted sum so far, the values of the next part outside which the `rest` cannot matter."""
    return (alpha - known - rest * WIN) / part, (beta - known + rest * WIN) / part


@kernel
def _search(
    rules: Record,
    state: Record,
    job: Record,
    meter: Record,
    hashed: Pointer,
    used: int,
    depth: int,
    caller: float,
    alpha: float,
    beta: float,
) -> float:
    """The value for the `caller` side: exact inside the window, an upper bound at or below it, a lower at or above.

    Meaningless once the meter has stopped. Chance's turns cost no depth. `used` is the height of the move stack.
    """
    count_node(meter)
    mover = game.mover(rules, state)
    if mover == OVER:
        return caller * (2 * game.share(rules, state, game.winners(rules, state), job.player) - 1)
    if depth == 0 or used > _STACK - MAX_MOVES:
        return caller * _guess(rules, state, job)

    # From here on, values are the mover's.
    side = _side(rules, state, job, mover)
    flip = side * caller
    if flip < 0:
        alpha, beta = -beta, -alpha
    # Rounding in Star1 can push a window past ±WIN. It must not close, or a cut-off would be stored as the wrong bound.
    alpha, beta = min(max(alpha, -WIN), WIN - _NULL_WINDOW), max(min(beta, WIN), _NULL_WINDOW - WIN)

    key = game.key(rules, state)
    entry = table.entry_for(hashed, job.entries, key)
    bound, known_depth, best_move, best = table.load(entry, key)
    if known_depth >= depth and (bound == EXACT or (best >= beta if bound == LOWER else best <= alpha)):
        job.guesses += known_depth != TO_THE_END
        return flip * best

    guesses = job.guesses
    moves, weights = advance(address(job.moves), used), advance(address(job.weights), used)
    count = game.list_choices(rules, state, moves, weights, job.exact)
    used += count
    child = blank(state)

    if mover == CHANCE:
        total = _total(weights, count)
        known, rest = 0.0, total
        for place in range(count):
            part = np.float64(weights[place])
            rest -= part
            low, high = _window_for_part(alpha * total, beta * total, known, part, rest)
            game.play_into(rules, state, child, as_int(moves[place]))
            value = _search(rules, child, job, meter, hashed, used, depth, side, low, high)
            if is_stopped(meter):
                return 0.0
            known += part * value
            best = known / total
            if value <= low:
                best = min(alpha, (known + rest * WIN) / total)
                break
            if value >= high:
                best = max(beta, (known - rest * WIN) / total)
                break
    else:
        if bound != MISS:
            put_first(moves, weights, count, best_move)
        best = -math.inf
        for place in range(count):
            bring_forward(moves, weights, place, count)
            game.play_into(rules, state, child, as_int(moves[place]))
            floor, value = max(alpha, best), math.inf
            if place and depth > 1:
                reduced = _reduced(job, depth, place)
                value = _search(rules, child, job, meter, hashed, used, reduced, side, floor, floor + _NULL_WINDOW)
                if value >= beta and reduced == depth - 1:
                    floor = value  # already a cut-off
            if value > floor:
                value = _search(rules, child, job, meter, hashed, used, depth - 1, side, floor, beta)
            if is_stopped(meter):
                return 0.0
            if value > best:
                best, best_move = value, as_int(moves[place])
            if best >= beta:
                break

    bound = UPPER if best <= alpha else LOWER if best >= beta else EXACT
    if not (job.exact or game.is_exhaustive(rules, state) or (mover != CHANCE and best == WIN)):
        job.guesses += 1
        best = max(-SURE, min(SURE, best))
    table.store(entry, key, bound, TO_THE_END if job.guesses == guesses else depth, best_move, best)
    return flip * best


@inline
def _value_of(
    rules: Record, worlds: Array, job: Record, meter: Record, hashed: Pointer, count: int, move: int, floor: float
) -> float:
    """A root choice's mean value over the worlds, or a bound once that cannot be above `floor`."""
    child = blank(worlds[0])
    total, known = np.float64(len(worlds)), 0.0
    for world in range(len(worlds)):
        rest = total - world - 1
        low, high = _window_for_part(floor * total, WIN * total, known, 1.0, rest)
        game.play_into(rules, worlds[world], child, move)
        value = math.inf
        if rest == 0 and low > -WIN and job.depth:
            value = _search(rules, child, job, meter, hashed, count, job.depth, 1.0, low, low + _NULL_WINDOW)
        if value > low:
            value = _search(rules, child, job, meter, hashed, count, job.depth, 1.0, low, high)
        known += value
        if value <= low:
            return min(floor, (known + rest * WIN) / total)
    return known / total


@inline
def _promote(job: Record, place: int, value: float) -> None:
    """Move a root choice ahead of those with lower values."""
    move = job.moves[place]
    while place and job.root_values[place - 1] < value:
        job.moves[place], job.root_values[place] = job.moves[place - 1], job.root_values[place - 1]
        place -= 1
    job.moves[place], job.root_values[place] = move, value


@inline
def _publish(job: Record, count: int) -> None:
    for place in range(count):
        job.ranked_moves[place], job.ranked_values[place] = job.moves[place], job.root_values[place]
    job.ranked = count


@inline
def _trace_line(rules: Record, root: Record, job: Record, hashed: Pointer) -> None:
    """Follow the table from the best choice, up to chance's next turn."""
    state, move = clone(root), as_int(job.ranked_moves[0])
    while job.line_length < MAX_LINE:
        job.line[job.line_length] = move
        job.line_length += 1
        game.play(rules, state, move)
        if game.mover(rules, state) >= CHANCE or game.has_secrets(rules, root):
            return
        key = game.key(rules, state)
        bound, _, move, _ = table.load(table.entry_for(hashed, job.entries, key), key)
        if bound == MISS:
            return


@kernel
def deepen(rules: Record, root: Record, worlds: Array, job: Record, meter: Record, entries: Array) -> None:
    """Search one ply deeper at a time, keeping the answer in `job`. `worlds` is space for the root's redeals."""
    hashed = address(entries)
    job.player = game.mover(rules, root)
    job.has_secrets = game.has_secrets(rules, root)
    for world in range(len(worlds)):
        assign(worlds[world], root)
        game.redeal(rules, worlds[world], field_address(meter, "random"))
    count = game.list_choices(rules, root, address(job.moves), address(job.weights), job.exact)
    sort_by_weight(address(job.moves), address(job.weights), count)
    top = min(job.top, count)
    job.root_values[0] = _guess(rules, root, job)
    _publish(job, 1)

    while job.depth < job.depth_limit and not is_stopped(meter):
        job.guesses = 0 if job.exact or game.is_exhaustive(rules, root) else 1
        for place in range(count):
            floor = job.root_values[top - 1] if place >= top else -math.inf
            if floor == WIN:
                break
            value = _value_of(rules, worlds, job, meter, hashed, count, as_int(job.moves[place]), max(floor, -WIN))
            if is_stopped(meter):
                break
            _promote(job, place, value)
            if place + 1 >= top:
                _publish(job, top)
            if top == 1 and job.root_values[0] == -WIN and place + 1 < count:  # if stopped, play one not yet refuted
                job.ranked_moves[0], job.ranked_values[0] = job.moves[place + 1], -SURE
        if is_stopped(meter):
            break
        job.depth += 1
        if job.guesses == 0 or _is_decided(rules, root, job, top):
            job.proven = not job.has_secrets
            break
    _trace_line(rules, root, job, hashed)


@inline
def _is_decided(rules: Record, root: Record, job: Record, top: int) -> bool:
    """Whether each ranked choice is a proven win or loss, and none that was left out could be better."""
    for place in range(top):
        if abs(job.root_values[place]) != WIN:
            return False
    return job.root_values[0] == WIN or job.exact or game.is_exhaustive(rules, root)
