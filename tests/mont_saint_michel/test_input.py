import contextlib
import random

import pytest

import sheepsearch
from sheepsearch import IllegalError, InputError, MalformedError

RULES = "turns_per_player = 50\n[tiles]\nI = 10\nM = 5\n[die]\nnumbers = [1, 2, 6]\nwave = 2\n"
ACT = "hands=IILTX,IILLM green=n"


def parse(fields, rules=None):
    return sheepsearch.parse(f"mont-saint-michel {fields}", rules)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("tiles=b1:ew,c1:es", "b1 has a path on its east side, where c1 has grass"),
        ("tiles=b1:es", "b1 has grass on its west side, where a1 has a path"),
        ("tiles=c1:ns", "north side of c1 runs into the rim"),
        ("tiles=c3:m,g3:m,c7:m,g7:m", "g7 is one too many: the game has only 3 menhirs"),
        ("tiles=c3:m,g3:m hands=MM,I", "2 in hands and c3, g3 on the board"),
        ("tiles=e5:nesw", "e5 has a starting tile"),
        ("tiles=c3:ns,c3:ew", "c3 has two tiles"),
        ("tiles=b1:sw,a2:ne,b2:nw", "cut off.*blocking=allowed"),
        ("tiles=f9:nw,g8:new,h8:ew", "h9, which is dead"),
        ("pawns=c3,i9", "A's pawn is on c3, which is empty"),
        (f"{ACT} pawns=a1,e5", "B's pawn is on e5"),
        ("green=ne failed=e", "entrance e has failed"),
        ("failed=nesw", "one of the four"),
        ("hands=IIIIII,-", "more than 5"),
        ("variant=twin players=3", "for 2 players"),
        (f"{ACT} phase=walk", "needs pips="),
        (f"{ACT} phase=walk pips=5", "no such face"),
        (f"{ACT} phase=draw", "5 tiles already"),
        (f"{ACT} turns=200", "not from 0 to 199"),
        (f"{ACT} winners=A", "phase=over"),
        ("variant=teams phase=over winners=A", "AC or BD"),
        (f"{ACT} phase=reveal sheep=e", "already gives its colour"),
    ],
)
def test_impossible_positions(fields, message):
    with pytest.raises(IllegalError, match=message):
        parse(fields)


@pytest.mark.parametrize(
    ("fields", "move", "message"),
    [
        ("tiles=b1:sw,a2:ne", "b2:nw", "it blocks: .* cut off"),
        ("tiles=e4:es,f5:nw", "f4:sw", "it blocks: e4 is cut off"),
        ("tiles=d1:es,d2:nw,c2:ew", "b1:ew", "c1, which is dead"),
        ("tiles=f9:nw,g8:new", "h8:ew", "h9, which is dead"),
        ("", "c3:ns", "c3 is beside no tile"),
        ("", "e4:m", "A holds no M"),
        ("", "j1:ns", "off the board"),
        ("", "die:3", "A is to lay a tile or roll"),
        ("tiles=b1:ew phase=walk pips=2", "a1-b1", "no walk of exactly 2"),
        ("tiles=b1:ew phase=walk pips=2", "i9-h9", "A has no pawn on i9"),
        ("tiles=b1:ew phase=wave", "wave:b1-b1:ew", "exactly as it did"),
        ("tiles=b1:ew phase=wave", "pass", "no other move"),
        ("tiles=b1:ew,d1:ew pawns=b1,i9 phase=wave", "wave:b1-a2:ns", "a pawn stands on b1"),
    ],
)
def test_illegal_moves(fields, move, message):
    with pytest.raises(IllegalError, match=message):
        parse(f"{ACT} {fields}").play(move)


def test_the_sides_of_a_tile_may_come_in_any_order():
    assert parse(f"{ACT} tiles=a2:sn").play("B1:WE") == parse(f"{ACT} tiles=a2:ns").play("b1:ew")


def test_a_view_follows_a_game_by_hand():
    view = parse("moves=green:?,draw:I,draw:I,draw:I,draw:L,draw:T").play(*["draw:?"] * 5)
    view = view.play("b1:ew", "draw:X", "h9:ew", "draw:?", "c1:ew", "draw:L", "g9:new", "draw:?", "d1:ew", "draw:L")
    view = view.play("roll", "die:quicksand", "roll", "die:4", "a1-e1")
    assert view.moves() == ["sheep:green", "sheep:red"]
    assert view.probabilities() == [1 / 4, 3 / 4]
    assert sheepsearch.parse(view.picture()) == view
    assert "hands=LLLTX,????? green=esw seen=n,-" in str(view.play("sheep:red"))


def test_views_are_refused_where_they_hide_too_much():
    view = parse("seed=1").view("B")
    for ask in (lambda: sheepsearch.perft(view, 1), lambda: sheepsearch.solve(view)):
        with pytest.raises(IllegalError, match="needs a full position"):
            ask()
    with pytest.raises(IllegalError, match="all of A's hand"):
        sheepsearch.best(view)


@pytest.mark.parametrize(
    "rules",
    [
        "turns_per_player = 0",
        "tiles.I = 100",
        "tiles = {I = 1, L = 1, T = 1}",
        "die.numbers = []",
        "die.numbers = [13]",
        "die.numbers = [0]",
        "die.wave = -1",
    ],
)
def test_rules_out_of_range(rules):
    with pytest.raises(MalformedError, match="rules file"):
        parse("", rules)


def test_an_edited_picture_is_read():
    picture = parse(ACT).picture().replace(" 1   A───  ·  ", " 1   ┌─────A─────").replace("A─────   ·", "A───  ·")
    assert sheepsearch.parse(picture) == parse(f"{ACT} tiles=b1:ew pawns=b1,i9")


def edited(text, generator):
    place, other = generator.randrange(len(text)), generator.randrange(len(text))
    return text[:place] + generator.choice([text[other : other + 3], *"?-,9│┼AM \n", ""]) + text[place + 1 :]


@pytest.mark.parametrize("example", ["mont-race", "mont-teams"])
def test_random_edits_are_answered_or_refused(example):
    generator, position = random.Random(example), sheepsearch.parse(sheepsearch.examples()[example].text)
    for _ in range(150):
        for text, rules in [
            (edited(str(position), generator), None),
            (edited(position.picture(), generator), None),
            (str(position), edited(RULES, generator)),
        ]:
            with contextlib.suppress(InputError):
                read = sheepsearch.parse(text, rules)
                assert sheepsearch.parse(read.picture(), rules) == read
                read.play(edited(generator.choice(read.moves() or ["pass"]), generator))
