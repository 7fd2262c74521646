import contextlib
import random

import pytest

import sheepsearch
import sheepsearch_seeds
from sheepsearch import IllegalError, InputError
from sheepsearch.position import game_of

SHIPPED_RULES = (sheepsearch_seeds.FOLDER / "rules" / "sheep-collapse.toml").read_text(encoding="utf-8")
EVENING = sheepsearch.examples()["last-evening"].text


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ("sheep=a1,r11", "a1 is in a lot"),
        ("sheep=c3,u4", "not a cell within a1-t13"),
        ("sheep=c3", "2 to 4 players"),
        ("sheep=c3,r11 players=3", "needs 3 entries"),
        ("sheep=c3,r11 ap=6", "6 is not from 1 to 5"),
        ("sheep=c3,r11 turn=C", "not a player"),
        ("supply=73", "73 is not from 0 to 72"),
        ("supply=72 items=h5:b", "the game has 72"),
        ("players=2 houses=30+0,6+1", "73 blocks"),
        ("supply=3 fallen=3", "either"),
        ("items=h5:b,h5:3", "two items on h5"),
        ("items=h5:2", "such as h5:b"),
        ("day=4 days=3", "4 is not from 1 to 3"),
        ("shop=5,4,4,4", "5 is not from 0 to 4"),
        ("phase=day", "must be on the board"),
        ("phase=scatter sheep=c3,r11", "not placed yet"),
        ("phase=place turn=B sheep=j7,-", "own base line"),
        ("wolf=h5", "stands on j7"),
        ("sheep=c3,r11 cards=fence,-", "turn to buy"),
        ("sheep=c3,r11 phase=buy blocks=1,0", "carries blocks"),
        ("sheep=c3,r11 phase=night damaged=A", "has built"),
        ("sheep=c3,r11 phase=night cards=fense,-", "did you mean fence"),
    ],
)
def test_impossible_positions(fields, cause):
    with pytest.raises(InputError, match=cause):
        sheepsearch.parse(f"sheep-collapse {fields}")


@pytest.mark.parametrize(
    ("fields", "move", "cause"),
    [
        ("", "wnnn", "b2 is in a lot"),
        ("wolf=j1", "shoo:n", "leaves the board"),
        ("", "ee", "exactly 4 steps"),
        ("ap=1", "eeee", "costs 2 AP"),
        ("sprints=0,2", "eeee", "no sprint left"),
        ("sprint=straight", "eess", "straight"),
        ("", "buy:none", "this is the day phase"),
        ("phase=build blocks=4,0", "build:3", "at most 2"),
        ("phase=build blocks=4,0 houses=0+1,0+0", "build:1", "on top of a thin"),
        ("phase=buy coins=7,0", "buy:fence", "costs 8"),
    ],
)
def test_illegal_moves(fields, move, cause):
    with pytest.raises(IllegalError, match=cause):
        sheepsearch.parse(f"sheep-collapse sheep=c3,r11 {fields}").play(move)


def test_items_can_be_typed_into_the_empty_picture():
    lines = [line.split() for line in sheepsearch.examples()["empty-board"].text.splitlines()]
    rows = {words[0]: words for words in lines if words}
    dawn = sheepsearch.parse("sheep-collapse seed=4")
    for (column, row), item in game_of(dawn).snapshot.items.items():
        rows[str(row + 1)][column + 1] = item
    assert sheepsearch.parse("\n".join(map(" ".join, lines))) == dawn


def test_a_whole_scatter_in_any_order():
    start, dawn = sheepsearch.parse("sheep-collapse"), sheepsearch.parse("sheep-collapse seed=4")
    items = game_of(dawn).fields()["items"]
    assert start.play(*game_of(start).drops(items)) == dawn
    with pytest.raises(IllegalError, match="the forest still needs a block"):
        game_of(start).drops("e2:3")
    with pytest.raises(IllegalError, match="a7:1 is one item too many"):
        game_of(start).drops(f"{items} a7:1")


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("blocks = 0", "blocks: it must be from 1 to 200"),
        ("sprint = 'bent'", "free, straight"),
        ("board.wolf = 'a1'", "is in board.corner1.lot"),
        ("board.forest = 'h5-z9'", "not a cell or a rectangle"),
        ("board.forest = 'a1-c3'", "also in board.forest"),
        ("board.corner2.base = ''", "at least one cell"),
        ("board.corner1.lot = 'e1-e13'", "cut a1 off"),
        ("scatter.field.coins3 = -1", "from 0 to 260"),
        ("wolf.shake.percent = 101", "from 0 to 100"),
        ("shepherd.fence.stops = ['puf']", "did you mean puff"),
        (SHIPPED_RULES.replace("count = 1", "count = 0").replace("count = 2", "count = 0"), "at least one card"),
    ],
)
def test_broken_rules_files(rules, cause):
    with pytest.raises(InputError, match=cause):
        sheepsearch.parse("sheep-collapse", rules)


def test_a_rules_file_changes_the_game():
    rules = """
        sturdy_blocks = 3
        board.corner1.lot = "a1-b2 e1-e5"
        wolf.grab = { count = 11, falls = 3 }
        shepherd.fence.price = 1
    """
    position = sheepsearch.parse("sheep-collapse sheep=c3,r11 phase=build blocks=7,0 coins=1,0", rules)
    assert position.moves() == ["build:0", "build:1", "build:2"]
    night = position.play("build:1", "build:0", "buy:fence", "buy:none")
    assert night.probabilities()[0] == 11 / 20
    assert "houses=1+1,0+0" in str(night.play("wolf:grab"))
    behind_the_wall = sheepsearch.parse("sheep-collapse sheep=c3,r11 round=3 items=f3:b,f5:3 sprints=2,0", rules)
    plan = sheepsearch.plan(behind_the_wall)
    assert (plan.blocks, plan.coins) == (0, 3)


def edited(text, generator):
    for _ in range(generator.randint(1, 3)):
        at = generator.randrange(len(text))
        text = text[:at] + generator.choice(["", *"0159abw@-,:+ .\n"]) + text[at + generator.randint(0, 2) :]
    return text


@pytest.mark.parametrize("text", [EVENING, str(sheepsearch.parse(EVENING))], ids=["picture", "line"])
def test_edited_positions_are_read_or_refused(text):
    generator, read = random.Random(1), 0
    for _ in range(500):
        try:
            position = sheepsearch.parse(edited(text, generator))
        except InputError:
            continue
        read += 1
        assert sheepsearch.parse(position.picture()) == position
        assert sheepsearch.plan(position).proven
    assert 0 < read < 500


def test_edited_rules_are_read_or_refused():
    generator, read = random.Random(2), 0
    for _ in range(120):
        rules = edited(SHIPPED_RULES[SHIPPED_RULES.index("days") :], generator)
        with contextlib.suppress(InputError):
            position = sheepsearch.parse("sheep-collapse seed=1", rules)
            read += sheepsearch.plan(position).proven
    assert 0 < read < 120
