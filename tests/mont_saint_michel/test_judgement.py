import numpy as np
import pytest

import sheepsearch
from sheepsearch.position import game_of
from sheepsearch_kernels import steps
from sheepsearch_kernels.contract import MAX_MOVES
from sheepsearch_kernels.lowlevel import jit
from sheepsearch_kernels.mont_saint_michel.evaluation.inference import infer_odds
from sheepsearch_kernels.mont_saint_michel.evaluation.journeys import turns_to_goal
from sheepsearch_kernels.mont_saint_michel.rules.board import GATES, NORTH, SHEEP, only

TO_THE_SHEEP = "b1:ew,c1:ew,d1:ew"


def view(fields):
    return game_of(sheepsearch.parse(f"mont-saint-michel {fields}").view("A"))


@jit.kernel
def _turns(rules, state, goal):
    return turns_to_goal(rules, state, np.int64(0), np.int64(state.pawns[0]), goal, only(goal))


@jit.kernel
def _infer(rules, state):
    infer_odds(rules, state)


def turns(tiles, pawn, hand="IILLT", goal=SHEEP[NORTH]):
    game = view(f"blocking=allowed tiles={tiles} pawns={pawn},i9 hands={hand},?????")
    return _turns(game.rules, game.state, goal)


def odds(fields):
    game = view(f"hands=IILLT,????? {fields}")
    state = jit.copy(game.state)
    _infer(game.rules, state)
    return dict(zip("nesw", state["odds"].tolist(), strict=True))


def first_choice(fields):
    game, moves = view(fields), np.empty(MAX_MOVES, np.uint32)
    steps.choices(game.rules, game.state, moves, np.empty(MAX_MOVES, np.float32), False)
    return game.move_name(int(moves[0]))


def test_a_gap_costs_a_turn_and_more_without_a_tile_that_fits():
    finished = turns(TO_THE_SHEEP, "a1")
    assert turns("b1:ew,d1:ew", "a1", "ILLLL") == pytest.approx(finished + 1)
    assert turns("b1:ew,d1:ew", "a1", "LLLLL") > finished + 1.1


def test_a_tile_in_hand_fills_only_one_gap():
    assert turns("b1:ew", "a1", "ILLLL") > turns("b1:ew", "a1", "IILLL")


def test_a_dead_end_behind_the_sheep_lets_a_second_face_hit():
    assert turns(f"{TO_THE_SHEEP},f1:ew", "d1") < turns(TO_THE_SHEEP, "d1") - 1


def test_menhirs_shorten_a_journey():
    def to_the_gate(tile):
        return turns(f"b1:sw,b2:m,e4:{tile}", "b1", goal=GATES[NORTH])

    assert to_the_gate("m") < to_the_gate("nesw")


def test_the_way_that_a_rival_builds_gives_the_colour_away():
    to_the_gate = odds("tiles=e8:ns,e7:ns,e6:ns pawns=a1,e9 seen=-,s")
    to_a_sheep = odds("tiles=f9:ew,g9:ew,h9:ew,i8:ns,i7:ns,i6:ns pawns=a1,e9 seen=-,s")
    assert to_a_sheep["s"] < 1 < to_the_gate["s"]
    assert to_the_gate["n"] == to_the_gate["e"] == to_the_gate["w"] == 1


def test_a_sheep_that_was_left_for_another_is_red():
    found = odds("pawns=a1,i5 seen=-,es")
    assert found["s"] < found["e"] / 10


def test_it_lays_a_dead_end_before_it_rolls_for_the_sheep():
    choice = first_choice(f"tiles={TO_THE_SHEEP} pawns=d1,i9 hands=IIIII,????? green=ns failed=ew")
    assert choice in ("f1:ew", "e2:ns")
