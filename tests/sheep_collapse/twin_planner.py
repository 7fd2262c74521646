"""The best haul of a day, found slowly. Each function gives (home, value), with a block worth `block` coins."""

import functools
import itertools

from .twin import GROUND, WAYS, ahead


def _worths(twin, block):
    return {at: block if item == "b" else int(item) for at, item in twin.items.items() if at != twin.wolf}


def _starts(twin):
    return twin.bases[twin.turn] if twin.phase == "place" else [twin.sheep[twin.turn]]


def every_route(twin, block, home=True):
    """Try every move, merging only equal positions."""
    worths, base = _worths(twin, block), twin.bases[twin.turn]
    sprints = list(itertools.product(WAYS, repeat=4)) if twin.sprint == "free" else [way * 4 for way in WAYS]

    @functools.cache
    def results(at, sprint):
        walks = (list(itertools.accumulate(path, ahead, initial=at))[1:] for path in (sprints if sprint else WAYS))
        return {(walk[-1], frozenset(walk) & frozenset(worths)) for walk in walks if GROUND.issuperset(walk)}

    @functools.cache
    def best(at, taken, rounds, ap, sprints_left):
        if rounds == 0:
            return home and at in base, sum(worths[cell] for cell in taken)
        options = [best(at, taken, rounds - 1, 5, sprints_left)]
        for sprint in range(2):
            if ap > sprint and sprints_left >= sprint:
                rest = rounds, ap - 1 - sprint, sprints_left - sprint
                options += [best(end, taken | more, *rest) for end, more in results(at, sprint)]
        return max(options)

    return max(best(start, frozenset(), 5 - twin.round, twin.ap, twin.sprints[twin.turn]) for start in _starts(twin))


def branch_and_bound(twin, block):
    """For a dawn with free sprints: any walk of up to 24 steps will do, and it must get home."""

    def distance(one, other):
        return abs(one[0] - other[0]) + abs(one[1] - other[1])

    worths, best = _worths(twin, block), 0
    way_home = {at: min(distance(at, cell) for cell in twin.bases[twin.turn]) for at in worths}

    def visit(at, steps, value, items):
        nonlocal best
        best = max(best, value)
        items = [item for item in items if item != at and distance(at, item) + way_home[item] <= steps]
        bound = value + sum(worths[item] for item in items)
        for item in items:
            if bound > best:
                visit(item, steps - distance(at, item), value + worths[item], items)

    for start in _starts(twin):
        visit(start, 20 + 2 * twin.sprints[twin.turn], 0, sorted(worths, key=worths.get, reverse=True))
    return True, best
