import random
from fractions import Fraction

import numpy as np
import pytest

import sheepsearch
from sheepsearch.games.mont_saint_michel.baseline import walker
from sheepsearch.position import game_of
from sheepsearch_kernels import steps
from sheepsearch_kernels.contract import MAX_MOVES
from sheepsearch_kernels.lowlevel import records
from tests.conftest import suite

from .twin import DIE, Twin

SEARCHERS = ["auto", "mcts", "alphabeta"]
# From f4, a 2 or a 4 enters the Mont by the north or the east, as the player likes.
TWO_DOORS = "blocking=allowed tiles=e4:es,f4:sw,f5:nw failed=sw"
MIDGAME = "tiles=a2:ns,a3:nes,a4:ns,b1:ew,b5:nw,d1:ew,e2:nesw,f9:new,g1:sw,g9:ew,h1:es,h9:ew pawns=a5,h9 turns=15"


def parse(fields, rules=None):
    return sheepsearch.parse(f"mont-saint-michel {fields}", rules)


def best(fields, searcher, nodes=2000, **options):
    return sheepsearch.best(parse(fields), searcher=searcher, nodes=nodes, threads=1, **options)


@pytest.mark.parametrize("searcher", SEARCHERS)
@pytest.mark.parametrize("phase", ["act", "walk pips=2", "wave"])
def test_positions_that_look_the_same_get_the_same_answer(searcher, phase):
    secrets = ["hands=LTXXX,IILLL green=n", "hands=LTXXX,TTTMM green=s", "hands=LTXXX,????? green=nes"]
    answers = [best(f"{MIDGAME} phase={phase} seen=w,s {each}", searcher, 500, top=3) for each in secrets]
    assert len({(answer.candidates, answer.line, answer.nodes) for answer in answers}) == 1


@pytest.mark.parametrize("searcher", SEARCHERS)
def test_it_looks_at_a_sheep_on_its_way(searcher):
    tiles = "b1:ew,c1:ew,d1:esw,d2:ns,d3:nes,e3:sw,e4:ns"
    found = best(f"phase=walk pips=2 tiles={tiles} pawns=c1,i9 hands=IILLT,????? green=ns failed=ew", searcher)
    assert found.move == "c1-e1"  # d2 is nearer to the Mont


@pytest.mark.parametrize("searcher", SEARCHERS)
def test_it_risks_an_entrance_when_the_game_is_about_to_end(searcher):
    found = best(f"{TWO_DOORS} phase=walk pips=2 turns=199 pawns=f4,i9 hands=-,?", searcher)
    assert found.move.startswith("f4-e5:")
    assert found.win_chance == pytest.approx(1 / 2, abs=0.05)


@pytest.mark.parametrize("searcher", SEARCHERS)
@pytest.mark.parametrize(("seen", "chance"), [("-,-", 1 / 6), ("-,ne", 1 / 6), ("n,-", 1 / 3)])
def test_later_choices_use_only_the_sheep_that_the_player_saw(searcher, seen, chance):
    found = best(f"{TWO_DOORS} turns=199 pawns=f4,i9 hands=-,I green=n seen={seen}", searcher, 10_000)
    assert found.win_chance == pytest.approx(chance, abs=0.03)


def test_a_rival_does_not_use_what_the_searcher_saw():
    def chance_of_b(green):
        position = parse(f"{TWO_DOORS} turn=B turns=199 pawns=a1,f4 hands=I,I green={green} seen=ne,-")
        return sheepsearch.Engine(nodes=5000, threads=1).chances(position, viewer="A")["B"]

    assert sorted([chance_of_b("n"), chance_of_b("e")]) == pytest.approx([0, 1 / 3], abs=0.03)


@pytest.mark.parametrize("phase", ["act", "walk pips=2", "wave"])
def test_a_world_gives_a_player_one_choice_whatever_its_secrets(phase):
    def choices(secrets, viewer):
        game = game_of(parse(f"{MIDGAME} turn=B phase={phase} seen=w,- {secrets}"))
        world, moves = records.copy(game.state), np.empty(MAX_MOVES, np.uint32)
        world["viewer"], world["dealt_from"] = 1 << viewer, 0b1111 if viewer else world["green"]
        return tuple(moves[: steps.choices(game.rules, world, moves, np.empty(MAX_MOVES, np.float32), False)])

    secrets = [f"hands={hand},IILLT green={green}" for hand in ("IIIII", "LTXXM") for green in "nesw"]
    (only,) = {choices(each, viewer) for each in secrets for viewer in (0, 1)}
    assert len(only) == 1


def test_a_rival_who_heads_for_the_mont_gives_the_colour_away():
    doors = "phase=walk pips=2 blocking=allowed hands=-,? failed=sw turns=199 tiles=e4:nes,f4:sw,f5:new"
    assert best(f"{doors},e2:ns,e3:ns pawns=f4,e3 seen=-,n", "alphabeta").move == "f4-e5:n"
    assert best(f"{doors},g5:ew,h5:ew pawns=f4,g5 seen=-,e", "alphabeta").move == "f4-e5:e"


def test_a_known_win_is_proven():
    found = best(f"{TWO_DOORS} phase=walk pips=2 pawns=f4,i9 hands=I,? green=e seen=n,-", "auto")
    assert (found.move, found.win_chance, found.proven) == ("f4-e5:e", 1, True)


@pytest.mark.parametrize("searcher", SEARCHERS)
def test_it_answers_in_every_phase_and_variant(searcher):
    for case in suite("mont-saint-michel-perft"):
        if (position := sheepsearch.parse(case["position"])).turn != "chance":
            found = sheepsearch.best(position, searcher=searcher, nodes=200, threads=1, top=3)
            assert all(each.move in position.moves() and 0 <= each.win_chance <= 1 for each in found.candidates)


@pytest.mark.parametrize(
    ("fields", "moves"),
    [
        ("hands=IIIII,?????", {"a2:ns", "a3:ns", "a4:ns", "b1:ew", "d1:ew"}),
        ("hands=IIIII,????? tiles=b1:ew,c1:ew,d1:ew", {"roll"}),
        ("hands=I,? tiles=b1:ew,c1:ew,d1:ew pawns=c1,i9 phase=walk pips=2", {"c1-e1"}),
        (f"{TWO_DOORS} hands=I,? pawns=f4,i9 phase=walk pips=2 green=e", {"f4-e5:e"}),
    ],
)
def test_the_baseline(fields, moves):
    assert {walker(game_of(parse(fields).view("A")), random.Random(seed))[0] for seed in range(9)} <= moves


def test_the_engine_beats_random_moves():
    openings = [parse(f"seed={seed}") for seed in range(2)]
    assert sheepsearch.match(openings, ["auto", "random"], nodes=50, parallel=1).score == 1


def brute_force(twin, side, until):
    if twin.phase == "over" or twin.turns == until:
        return Fraction(side in twin.winners)
    if odds := twin.odds():
        return sum(chance * brute_force(twin.play(move), side, until) for move, chance in odds.items())
    ours = "ABCD"[twin.turn] == side or (twin.variant == "teams" and "ABCD"[twin.turn - 2] == side)
    return (max if ours else min)(brute_force(twin.play(move), side, until) for move in twin.moves())


@pytest.mark.parametrize(
    ("fields", "turns", "waves"),
    [
        ("pawns=f4,i9 hands=X,- green=n", 1, 1),
        ("pawns=f4,i9 hands=-,- green=n skips=B", 2, 1),
        ("pawns=f4,e4 hands=-,- green=n phase=wave skips=B", 2, 1),
        ("pawns=f4,e4 hands=-,X green=n", 3, 0),
        ("pawns=f4,f5 hands=X,- green=s skips=B", 3, 0),
        ("pawns=f4,f5 hands=-,- green=e turns=197", 9, 0),
        ("variant=teams pawns=a1,f4,e4,f5 hands=-,-,-,- green=n", 4, 0),
        ("players=3 pawns=f4,e4,f5 hands=-,-,- green=e phase=walk pips=1", 4, 0),
    ],
)
def test_solve_agrees_with_brute_force(fields, turns, waves):
    rules = f"[tiles]\nI = 0\nL = 20\nT = 0\nX = 2\nM = 0\n[die]\nwave = {waves}"
    position = parse(f"blocking=allowed tiles=e4:es,f4:sw,f5:nw {fields}", rules)
    twin = Twin(str(position), {"L": 20, "X": 2}, DIE[: 5 + waves])
    expected = {move: float(brute_force(twin.play(move), "A", twin.turns + turns)) for move in twin.moves()}
    found = sheepsearch.solve(position, depth=turns, all_moves=True, threads=1)
    assert {each.move: each.win_chance for each in found.candidates} == pytest.approx(expected)
    found = sheepsearch.solve(position, depth=turns, threads=1)
    assert found.win_chance == pytest.approx(max(expected.values())) == expected[found.move]


def test_solve_admits_that_it_ran_out():
    assert sheepsearch.solve(parse("seed=1"), depth=8, nodes=1000, threads=1).result == "unknown"
