"""Answers say no more and no less than is true."""

import json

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
            assert found.candidates[0].proven or not found.proven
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
