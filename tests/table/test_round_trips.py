"""Whatever is written reads back, however it is saved or typed."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, configuration, given, reject, settings
from hypothesis import strategies as st

import sheepsearch
from sheepsearch import IllegalError, parse
from sheepsearch.games.battle_sheep.notation import shifted
from sheepsearch.position import game_of
from sheepsearch.text.batches import split_positions
from tests.table.test_diagrams import ALIGNMENTS, by_hand
from tests.table.test_reading import HABITS

SCRATCH = tempfile.TemporaryDirectory()  # hypothesis keeps caches even without a database
configuration.set_hypothesis_home_dir(Path(SCRATCH.name))
quick = settings(
    phases=[Phase.generate],
    max_examples=60,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[*HealthCheck],
)

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
LISTINGS = {
    "commas": ",".join,
    "spaces": " ".join,
    "semicolons": "; ".join,
    "lines": lambda moves: "\n" + "\n".join(moves),
    "numbered": lambda moves: " ".join(f"{number}. {move}" for number, move in enumerate(moves, 1)),
}


def between(least, most):
    return st.sampled_from([least, most]) | st.integers(least, most)


@st.composite
def scattered_boards(draw, players):
    coordinate = draw(st.sampled_from([st.integers(0, 3), st.integers(0, 8), between(0, 199)]))
    cells = draw(st.lists(st.tuples(coordinate, coordinate), min_size=1, max_size=64, unique=True))
    words = dict.fromkeys(cells, ".")
    for cell, letter in zip(cells, draw(st.permutations("ABCD"[:players]))[: draw(st.integers(0, 4))], strict=False):
        words[cell] = f"{draw(between(1, 16))}{letter}"
    width, height = (max(cell[axis] for cell in cells) + 1 for axis in (0, 1))
    rows = ("".join(words.get((column, row), "-") for column in range(width)) for row in range(height))
    return "/".join(row.rstrip("-") or "-" for row in rows)


@st.composite
def battle_sheep(draw, players=None):
    count = players or draw(st.integers(2, 4))
    widest = f"board=.{'-' * 195}./{'-/' * 195}. tiles={draw(between(1, 15))}"
    board = draw(scattered_boards(count))
    start = draw(st.sampled_from([f"board={board}", f"seed={draw(between(0, 2**64 - 1))}", "", widest]))
    sheep = 16 if players or "board" in start else draw(between(2, 16))
    return f"battle-sheep players={count} sheep={sheep} turn={draw(st.sampled_from('ABCD'[:count]))} {start}"


@st.composite
def sheep_collapse(draw):
    days = draw(between(1, 999))
    common = (
        f"sheep-collapse players=2 days={days} day={draw(between(1, days))} coins={draw(between(0, 999_999))},999999"
    )
    rich = "sheep=c3,r11 items=d3:8,c4:8,b3:8,c2:8,r10:8,q11:b"
    starts = ["", "seed=1", rich, f"{rich} houses=17+1,0+33 blocks=3,0 damaged=B", f"{rich} phase=buy shop=1,0,4,1"]
    return f"{common} {draw(st.sampled_from([*starts, f'{rich} phase=night cards=watch,fence']))}"


@st.composite
def mont_saint_michel(draw):
    variant = draw(st.sampled_from(["players=2", "players=3", "players=4", "players=4 variant=solo", "variant=twin"]))
    extra = draw(st.sampled_from(["", "seed=2", "seed=3 blocking=allowed", "seed=4 skips=AB", "seed=5 turns=115"]))
    return f"mont-saint-michel {variant} {extra}"


@st.composite
def played(draw, lines):
    position = parse(draw(lines))
    generator = draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.sampled_from([0, 1, 3, 9, 20, 60]))):
        if moves := position.moves():
            position = position.play(generator.choice(moves))
    return position


LINES = {"battle-sheep": battle_sheep(), "sheep-collapse": sheep_collapse(), "mont-saint-michel": mont_saint_michel()}
every_game = pytest.mark.parametrize("game", LINES)


@every_game
@quick
@given(data=st.data())
def test_lines_records_and_pictures(game, data):
    position = data.draw(played(LINES[game]))
    assert parse(position.record()).history == position.history
    for shown in position, position.view("B"):
        assert parse(str(shown)) == parse(shown.record()) == shown
        marked = [data.draw(st.sampled_from(shown.moves()))] if shown.turn else []
        for style in {}, {"unicode": False}, {"width": 20}, {"colour": True}:
            assert parse(shown.picture(**style)) == parse(shown.picture(marked, **style)) == shown


@every_game
@quick
@given(data=st.data(), habit=st.sampled_from(list(HABITS)), encoding=st.sampled_from(ENCODINGS))
def test_ways_of_saving(game, data, habit, encoding):
    position = data.draw(played(LINES[game]))
    for text in str(position), position.record(), position.picture(unicode=encoding != "cp1252"):
        typed = HABITS[habit](text)
        saved = typed.removeprefix("\ufeff").encode(encoding)
        assert parse(typed) == parse(sheepsearch.decode(saved)) == position


@every_game
@quick
@given(data=st.data(), listing=st.sampled_from(list(LISTINGS)))
def test_ways_of_listing_moves(game, data, listing):
    position = data.draw(played(LINES[game]))
    text = f"{position.start}\nmoves={LISTINGS[listing](position.history)}"
    assert parse(text).history == position.history
    assert [parse(each) for each in split_positions([text.splitlines()])] == [position]


@quick
@given(st.lists(st.tuples(played(st.one_of(*LINES.values())), st.booleans()), min_size=1, max_size=3))
def test_a_batch_of_lines_and_pictures(entries):
    text = "\n".join(position.picture() if drawn else position.record() for position, drawn in entries)
    assert [parse(each) for each in split_positions([text.splitlines()])] == [position for position, _ in entries]


@pytest.mark.parametrize("notation", ["softserve", "solver"])
@quick
@given(position=played(battle_sheep(players=2)), habit=st.sampled_from(list(HABITS)))
def test_foreign_formats(notation, position, habit):
    try:
        text = position.write(notation)
    except IllegalError:
        reject()
    read = parse(HABITS[habit](text))
    assert shifted(game_of(read).snapshot, 0) == shifted(game_of(position).snapshot, 0)
    assert notation == "solver" or read.turn == position.turn


@quick
@given(
    position=played(st.integers(0, 999).map("battle-sheep seed={}".format)),
    step=between(4, 32),
    alignment=st.sampled_from(list(ALIGNMENTS)),
    gaps=st.booleans(),
    free=st.sampled_from(".o0"),
    title=st.sampled_from(["", "Friday - our game\n", "Round 3\n-------\n"]),
)
def test_hand_drawn_boards_need_no_name(position, step, alignment, gaps, free, title):
    if free == "0" and not gaps and len(position.history) == 8:
        reject()  # nothing but zeros is a diagram of the solver format
    _, *rows = by_hand(position, step, alignment, gaps, free)
    assert game_of(parse(title + "\n".join(rows))).snapshot == game_of(position).snapshot


@pytest.mark.parametrize(
    "board", ["-/-/-/-/------./--./--./-------16A", "/" * 80 + "-" * 18 + "." + "/" * 28 + "-" * 199 + "."]
)
def test_a_picture_whose_hexes_lie_far_apart(board):
    position = sheepsearch.parse(f"battle-sheep board={board} players=4 turn=B")
    for marked in ([], position.moves()[:1]):
        assert sheepsearch.parse(position.picture(marked)) == position


def test_a_narrow_picture_with_one_name():
    position = sheepsearch.parse("battle-sheep board=-/-11A11B/---.")
    assert sheepsearch.parse(position.picture(width=10)) == position


def test_a_narrow_picture_whose_only_free_hex_is_marked():
    position = sheepsearch.parse("battle-sheep board=-/--12C/1A./--16B players=4 turn=D")
    assert sheepsearch.parse(position.picture(["@b3"], width=20)) == position
