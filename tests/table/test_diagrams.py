"""Battle Sheep boards drawn by hand."""

import random

import pytest

from sheepsearch import MalformedError, parse
from sheepsearch.position import game_of
from tests.conftest import suite

OPENINGS = [parse(case["position"]) for case in suite("battle-sheep-openings")[::16]]
ENDGAMES = [parse(case["position"]) for case in suite("battle-sheep-endgames")[::12]]
ALIGNMENTS = {"left": lambda width: 0, "right": lambda width: width - 1, "centre": lambda width: width // 2}


def by_hand(position, step, alignment, gaps=False, free="."):
    pasture = game_of(position).snapshot
    columns, rows = (range(max(cell[axis] for cell in pasture) + 1) for axis in (0, 1))
    lines = []
    for row in rows:
        line = ""
        for column in columns:
            if (column, row) in pasture or gaps:
                word = str(pasture[column, row] or free) if (column, row) in pasture else "-"
                line = line.ljust(12 + column * step + row * step // 2 - ALIGNMENTS[alignment](len(word))) + word
        lines.append(line)
    return [f"battle-sheep players={len(position.players)} turn={position.turn}", *lines]


@pytest.mark.parametrize("alignment", ALIGNMENTS)
@pytest.mark.parametrize("step", [4, 5, 6, 7, 8, 12])
def test_any_regular_spacing(step, alignment):
    for position in OPENINGS + ENDGAMES:
        for gaps, free in (False, "."), (True, "."), (False, "0"):
            assert parse("\n".join(by_hand(position, step, alignment, gaps, free))) == position


@pytest.mark.parametrize("alignment", ALIGNMENTS)
@pytest.mark.parametrize("step", [4, 5, 6, 8])
def test_a_row_half_a_step_out_is_named(step, alignment):
    generator = random.Random(step)
    for position in OPENINGS + ENDGAMES:
        lines = by_hand(position, step, alignment)
        row = generator.choice([row for row, line in enumerate(lines) if row and "." in line])
        lines[row] = generator.choice([" " * (step // 2) + lines[row], lines[row][step // 2 :]])
        try:
            assert parse("\n".join(lines)) == position and step % 2  # an odd step has two roundings
        except MalformedError as error:
            assert f"line {row + 1}, column" in str(error) and "out of step" in str(error)


@pytest.mark.parametrize(
    ("diagram", "board"),
    [
        (" . .\n. . .\n . .", "-../.../.."),
        (". - .\n - . -", ".-./-."),
        (".\n .\n.", "-./-./."),
        ("[3A]  .   .\n    .   o  (2B)\n-----", "3A../..2B"),
        ("b2  c2\n  3A  c3", "-/-../-3A."),
    ],
)
def test_small_drawings(diagram, board):
    assert parse(f"battle-sheep\n{diagram}") == parse(f"battle-sheep board={board}")


def test_a_diagram_needs_no_name():
    assert str(parse("Our game\n3A  .   .\n  .   .   2B\nturn=B")) == "battle-sheep board=3A../..2B turn=B"


def test_stacks_that_push_their_rows_are_read_aloud(caplog):
    assert parse("battle-sheep\n. 16A . .\n . 7B . .") == parse("battle-sheep board=.16A../.7B..")
    assert "push the rest of its row" in caplog.text


@pytest.mark.parametrize(
    ("diagram", "words"),
    [
        (".   .   .\n.   .   .\n.   .   .", "line 3, column 1: this is out of step"),
        (".   .   .\n  .    .   .\n.   .   .", "line 3, column 8: this is out of step"),
        (".   .   .\n  .   7   .", "line 3, column 7: '7' is not"),
        ("a1  b1  c1\n  a2  c2  c2", "line 3, column 7: c2 is out of place"),
        ("..7A\n ...", "line 2, column 1: .* with spaces between them"),
    ],
)
def test_doubtful_drawings_are_refused(diagram, words):
    with pytest.raises(MalformedError, match=words):
        parse(f"battle-sheep\n{diagram}")


@pytest.mark.parametrize("case", suite("battle-sheep-games"), ids=range(6))
def test_every_picture_of_a_game_reads_back(case):
    end = parse(case["position"])
    position = end.start
    for move in end.history:
        assert parse(position.picture()) == parse(position.picture([move])) == position
        position = position.play(move)
        assert parse(position.picture(width=20)) == position


@pytest.mark.parametrize(
    "board", ["2A-3B", "2A/-/-/3B", "-/--.", "2A-.-./-/.", "1A", "-" * 40 + ".2B/" + "-" * 39 + "."]
)
def test_scattered_boards_read_back(board):
    position = parse(f"battle-sheep board={board}")
    assert parse(position.picture()) == position
