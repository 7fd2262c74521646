"""Answers say no more and no less than is true."""

import json
import random

import pytest

from sheepsearch import best, examples, parse, solve
from tests.conftest import suite

SMALL = "battle-sheep board=--./-..6B/../6A"
AT_THE_GATE = "mont-saint-michel tiles=e2:ns,e3:ns,e4:ns pawns=e4,i9 hands=ILLTX,IIILL green=n seen=n,-"
SHARES = {"win": 1, "draw": 0.5, "loss": 0}


def example(name):
    return parse(examples()[name].text)


@pytest.mark.parametrize("searcher", ["auto", "mcts", "alphabeta"])
@pytest.mark.parametrize("nodes", [1, 40, 20_000])
def test_top_lists_as_many_as_asked_and_what_it_calls_proven_is_true(searcher, nodes):
    endgames = [case["position"] for case in suite("battle-sheep-endgames") if case["free"] == 12][:4]
    for position in map(parse, [SMALL, *endgames]):
        truth = {each.move: SHARES[each.result] for each in solve(position, all_moves=True, threads=1).candidates}
        for top in (5, 200):
            found = best(position, searcher=searcher, top=top, nodes=nodes, threads=1)
            assert len({each.move for each in found.candidates}) == len(found.candidates) == min(top, len(truth))
            chances = [each.win_chance for each in found.candidates]
            assert chances == sorted(chances, reverse=True)
            assert found.candidates[0].proven == found.proven
            for each in found.candidates:
                assert each.win_chance == truth[each.move] if each.proven else 0 < each.win_chance < 1


@pytest.mark.parametrize("name", ["dawn", "mont-race"])
def test_top_goes_past_the_moves_that_a_search_considers(name):
    position = example(name)
    found = best(position, top=14, nodes=30, threads=1)
    assert len({each.move for each in found.candidates}) == min(14, len(position.moves())) > 1
    assert found.move == best(position, top=14, nodes=30, threads=1).line[0]
    assert not any(each.proven for each in found.candidates)


def test_a_proven_move_stands_above_estimates(cli):
    position = f"{AT_THE_GATE} phase=walk pips=1"
    found = best(parse(position), top=2, nodes=30, threads=1)
    assert (found.move, found.proven) == ("e4-e5:n", True)
    assert [each.proven for each in found.candidates] == [True, False]
    text = cli("best", position, "--top", "2", "--nodes", "30").stdout
    assert "e4-e5:n  (proven)" in text and "(estimate)" in text


def test_a_chance_between_0_and_1_is_not_certain(cli):
    found = json.loads(cli("solve", "last-evening", "--all", "--json").stdout)
    assert (found["result"], found["certain"], "horizon" in found) == ("draw", False, False)
    assert all(each["certain"] == (each["win_chance"] in (0, 1)) for each in found["candidates"])
    drawn = solve(parse("battle-sheep board=4A.../..../...4B"))
    assert (drawn.result, drawn.certain) == ("draw", True)
    assert not solve(example("opening"), nodes=10).certain


def test_a_depth_that_cuts_the_game_short_is_the_horizon():
    found = solve(parse("mont-saint-michel seed=1"), depth=1)
    assert (found.result, found.horizon) == ("loss", 1)
    assert solve(parse(f"{AT_THE_GATE} turns=199"), depth=1).horizon is None


@pytest.mark.parametrize("margin", [False, True])
@pytest.mark.parametrize("fields", ["board=.../.../..", "board=.../.../.. players=3", "tiles=2"])
def test_the_line_goes_from_before_the_stacks_to_the_end(fields, margin, tmp_path):
    position = parse(f"battle-sheep {fields} sheep=3")
    for checkpoint in (None, tmp_path / "proof.db", tmp_path / "proof.db") if "board" in fields else (None,):
        found = solve(position, margin=margin, checkpoint=checkpoint, threads=1)
        winners = position.play(*found.line).winners
        assert found.result == ("loss" if found.player not in winners else "draw" if len(winners) > 1 else "win")


ALL_KINDS = ["dawn", "last-evening", "mont-race", "sheep-collapse seed=3", "mont-saint-michel variant=teams seed=1"]


@pytest.mark.parametrize("searcher", ["auto", "alphabeta"])
@pytest.mark.parametrize("name", ALL_KINDS)
def test_every_game_gives_each_players_chance_and_weighs_given_moves(name, searcher):
    position = example(name) if name in examples() else parse(name)
    moves = position.moves()[-2:]
    for only in (None, moves):
        found = best(position, searcher=searcher, only=only, nodes=60, threads=1)
        assert list(found.chances) == list(position.players)
        assert found.chances[found.player] == found.win_chance
        assert sum(found.chances.values()) == pytest.approx(len(position.players) / position.sides)
        assert (found.lead, found.owners, found.candidates[0].line) == (None, None, found.candidates[0].turn)
        position.play(*found.line)
    assert sorted(each.move for each in found.candidates) == sorted(moves)


def test_only_does_not_peek():
    answers = []
    for green, hand in [("n", "IIILL"), ("s", "TTLLX")]:
        position = parse(
            f"mont-saint-michel tiles=e2:ns,e3:ns,e4:ns pawns=e4,i9 hands=ILLTX,{hand} green={green} phase=walk pips=1"
        )
        answers.append(best(position, only=position.moves(), nodes=300, threads=1).candidates)
    assert answers[0] == answers[1]


def test_answers_can_be_kept_in_a_set():
    found = best(parse(SMALL), nodes=10)
    assert found in {found}


CROWDED = (
    "battle-sheep board=----1A1A6A/---...1A/-----.1A1A/------1A1A-1B1B/----1D1D-1B1B1B1B/---.1D--..../---.1D.-1B5B1B/"
    "--1A3D2D1D1D1A/--1A-3D1D1D/---1C1C--./---1C2C.../--1C1C1C1C5C/-1C1C--../2B1B--../. turn=A"
)


@pytest.mark.parametrize("nodes", [100_000, 240_000])
def test_a_proven_loss_by_little_is_better_than_an_unproven_one_by_much(nodes):
    found = best(parse(CROWDED), nodes=nodes, threads=1)
    assert found.move == "g1-f2:5"
    assert found.lead > -2


@pytest.mark.parametrize(
    ("line", "loser"),
    [
        ("battle-sheep board=2A./-/4B.../-/1C/-/2D.", "C"),
        ("battle-sheep board=2A./-/3B..3C/-/1D/-/1B1C", "D"),
        ("sheep-collapse sheep=c3,r3,r11 phase=buy day=12 coins=5,0,0 houses=6+0,6+0,1+0", "C"),
    ],
)
@pytest.mark.parametrize("searcher", ["auto", "mcts", "alphabeta"])
def test_a_player_who_cannot_win_has_no_chance(line, loser, searcher):
    position = parse(line)
    for only in (None, position.moves()[:1]):
        assert best(position, searcher=searcher, only=only, nodes=3000, threads=1).chances[loser] == 0


STARTS = [
    *(f"battle-sheep players={players} tiles={tiles}" for players, tiles in [(2, 4), (2, 2), (3, 4), (4, 5), (2, 8)]),
    "battle-sheep tiles=3 sheep=3",
    "sheep-collapse players=2 days=1",
    "sheep-collapse players=3 days=1",
    "mont-saint-michel turns=190",
    "mont-saint-michel variant=teams turns=390",
]


def check_answer(position, found):
    first = found.candidates[0]
    assert (found.move, found.win_chance, found.proven, found.lead) == (
        first.move,
        first.win_chance,
        first.proven,
        first.lead,
    )
    assert found.line[0] == found.move and found.chances[found.player] == found.win_chance
    position.play(*found.line)
    chances = [each.win_chance for each in found.candidates]
    assert chances == sorted(chances, reverse=True)
    assert all(each.proven or 0 < each.win_chance < 1 for each in found.candidates)
    assert all(0 <= chance <= 1 for chance in found.chances.values())
    if not (found.proven and position.play(*found.line).winners == ()):
        assert sum(found.chances.values()) == pytest.approx(len(position.players) / position.sides)
    if found.hexes:
        after = position.play(found.move).contents()
        sheep = 3 if "sheep=3" in str(position) else 16
        assert sum(found.hexes.values()) <= len(after.cells) + 4 * after.tiles_left + 1e-9
        assert all(after.scores[player] <= hexes <= sheep for player, hexes in found.hexes.items())
        assert 0 <= found.draw_chance <= 1
        if len(found.hexes) == 2:
            assert found.lead == pytest.approx(2 * found.hexes[found.player] - sum(found.hexes.values()), abs=0.02)
    for owners in (found.owners or {}).values():
        assert min(owners.values()) >= 0 and sum(owners.values()) < 1.001


@pytest.mark.parametrize("start", STARTS)
def test_every_answer_keeps_its_invariants(start):
    generator = random.Random(start)
    for _ in range(3):
        position = parse(start)
        while position.turn:
            if position.turn != "chance" and generator.random() < 0.7:
                moves = sorted(position.moves())
                question = {
                    "searcher": generator.choice(["auto", "mcts", "alphabeta"]),
                    "nodes": generator.choice([1, 10, 100, 400]),
                    "top": generator.choice([1, 1, 3]),
                    "only": generator.choice([None, None, generator.sample(moves, min(2, len(moves)))]),
                }
                check_answer(position, best(position, threads=1, **question))
            position = position.play(generator.choice(sorted(position.moves())))
