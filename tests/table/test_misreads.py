"""Input that could be taken for another position, and answers that let the user check."""

import codecs
import io
import json
from pathlib import Path

import pytest

import sheepsearch
from sheepsearch import IllegalError, MalformedError, Sitting, parse
from sheepsearch.text.batches import split_positions
from sheepsearch.text.files import arriving_lines

BLOCKED = "battle-sheep board=2A./-/4B... turn=A"
HEXES = "|".join(f"{column},{row}" for column in range(8) for row in range(4))


def positions(result):
    return [json.loads(line).get("position") for line in result.stdout.splitlines()]


@pytest.mark.parametrize(
    ("diagram", "board"),
    [
        ("-   1A\n  2A  .\n.   2B", "--1A/-2A./.2B"),
        ("-   0   -\n  0   0", "-./.."),
        ("Gran - me\n-   -   1A\n  -   .   2B", "-1A/.2B"),
    ],
)
def test_a_top_row_with_gaps_is_kept(diagram, board):
    assert parse(diagram) == parse(f"battle-sheep board={board}")


@pytest.mark.parametrize("top", ["x   1A", "Game 2a", "..7A", "7   7", "Q1\n", "x   1E"])
@pytest.mark.parametrize("board", ["2A  .\n  .   2B\n.   .", "  -2   0\n 0       0\n   0  +3"])
def test_a_line_that_may_be_a_row_or_a_title_is_refused(top, board):
    with pytest.raises(MalformedError, match=r"line 1, column 1: .* a row of the board or a title"):
        parse(f"{top}\n{board}")


@pytest.mark.parametrize("game", sheepsearch.GAMES)
def test_a_board_above_its_name_is_refused(game):
    heading, *rest = parse(f"{game} seed=1").picture().splitlines()
    with pytest.raises(MalformedError, match="under the game's name"):
        parse("\n".join([*(line for line in rest if "=" not in line), heading]))


def test_a_field_in_a_title_is_left_out_aloud(caplog):
    assert parse("Friday, with turn=B\nbattle-sheep").turn == "A"
    assert "its field left out" in caplog.text


@pytest.mark.parametrize(
    ("diagram", "notice"),
    [
        (". .\n . .", ""),
        (". . .\n . .", "5 hexes, which tiles could not make: a tile has 4"),
        (". . . .", "no set of tiles has that shape"),
        (". . - - . .\n . . - - . .", "not all joined"),
        ("a1  b1  c1", ""),
    ],
)
def test_a_drawn_board_that_tiles_could_not_make(cli, diagram, notice):
    result = cli("show", "-", input=diagram)
    assert result.exit_code == 0 and notice in result.stderr and bool(notice) == bool(result.stderr)


def test_pictures_count_hexes_and_name_the_flocks_that_decide():
    level = parse("battle-sheep board=1A1A1B/-/1A1B/-/1B-1B1A")
    for picture in level.picture(), level.svg():
        assert "The board has 8 hexes, 0 free" in picture and "largest flock decides: A has 2, B has 1" in picture
    assert "flock" not in parse("battle-sheep board=1A1A1B").picture()


@pytest.mark.parametrize("name", sheepsearch.examples())
def test_a_file_of_one_position_is_a_batch_of_one(cli, name):
    text = sheepsearch.examples()[name].text
    Path("one.txt").write_text(text, encoding="utf-16")
    assert positions(cli("show", "--batch", "one.txt")) == [str(parse(text))]


def test_a_batch_keeps_bad_lines_titles_and_saved_rules_apart(cli):
    saved = Sitting(parse("sheep-collapse", "days = 3")).record()
    text = f"{BLOCKED} moves=a1-b1:1\nnonsense\n{saved}Our game\n2A  .\n  .   2B\nturn=B\nbattle-shep seed=1\n"
    assert positions(cli("show", "--batch", "-", input=text)) == [
        str(parse(BLOCKED).play("a1-b1:1")),
        None,
        str(parse("sheep-collapse days=3")),
        "battle-sheep board=2A./.2B turn=B",
        None,
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_pipe_is_not_read_past_the_line_in_hand(encoding):
    lines = [BLOCKED, "nonsense", "sheep-collapse\u00a0seed=1"]
    encoder = codecs.getincrementalencoder(encoding)()
    waiting = [encoder.encode(f"{line}\r\n") for line in lines]

    class Pipe(io.BufferedIOBase):
        def read1(self, size):
            return waiting.pop(0) if waiting else b""

    answered = [(text, len(waiting)) for text in split_positions(arriving_lines(Pipe()))]
    assert answered == list(zip(lines, [2, 1, 0], strict=True))


@pytest.mark.parametrize("padding", range(4))
def test_a_block_may_end_inside_a_character(padding, cli):
    data = f"#{'x' * padding}{'Ł🐑' * 20_000}\nsheep-collapse\u00a0seed=1\n".encode()
    assert list(split_positions(arriving_lines(io.BytesIO(data)))) == ["sheep-collapse\u00a0seed=1"]
    Path("batch.txt").write_bytes(data)
    assert json.loads(cli("show", "--batch", "batch.txt").stdout)["position"] == str(parse("sheep-collapse seed=1"))


def test_a_pipe_that_is_not_utf_8_spoils_only_the_lines_that_show_it():
    data = "battle-sheep # Zoë\nsheep-collapse\u00a0seed=1\n".encode("cp1252")
    first, second = split_positions(arriving_lines(io.BytesIO(data)))
    assert parse(first) == parse("battle-sheep")
    with pytest.raises(sheepsearch.InputError):
        parse(second)


@pytest.mark.parametrize("comments", ["# note\n" * 25_000, "#\n" * 400_000, f"#{'Ł' * 490_000}\n"], ids=len)
def test_a_record_opens_again_however_long_its_rules_file_was(comments):
    position = parse("sheep-collapse players=2 seed=1", f"{comments}[shepherd.fence]\nprice = 1")
    saved = sheepsearch.Sitting(position).record().encode()
    assert parse(sheepsearch.decode(saved)) == position != parse(str(position))


def test_comments_do_not_count_towards_the_limit_of_lines():
    record = "#rules| # note\n" * 25_000 + "#rules| days = 2\nsheep-collapse"
    assert parse(record) == parse("sheep-collapse", "days = 2")


def test_a_picture_that_arrives_late_is_answered_again(caplog):
    lines = ["battle-sheep turn=B", "2A  .", "  .   2B"]
    assert list(split_positions([line] for line in lines)) == [lines[0], "\n".join(lines)]
    assert "answered again" in caplog.text


@pytest.mark.parametrize("letter", "ht")
@pytest.mark.parametrize(("stacks", "turn"), [("", "A"), ("|0,0h16", "B"), ("|0,0t16", "A"), ("|0,0h16|7,3t16", "A")])
def test_the_stacks_say_who_moves_in_a_link(letter, stacks, turn):
    assert parse(f"https://example.org/#{HEXES}{stacks}|{letter}").turn == turn


@pytest.mark.parametrize(
    ("position", "notice"),
    [("battle-sheep seed=1", ""), (BLOCKED, "exactly 32 hexes"), (f"battle-sheep board={'.' * 31}-.", "joined")],
)
def test_a_state_that_the_web_board_cannot_load(cli, position, notice):
    result = cli("show", position, "--format", "softserve")
    assert "|" in result.stdout and notice in result.stderr and bool(notice) == bool(result.stderr)


def test_pass_stands_for_a_player_who_is_passed_over():
    before = parse(f"{BLOCKED} moves=a1-b1:1,a3-d3:3")
    assert before.standing == "A cannot move and is passed over. B to move."
    assert parse(f"{before.record()},pass,d3-b3:2").record() == before.play("d3-b3:2").record()
    assert parse("battle-sheep board=1A/-/4B... turn=A moves=PASS").turn == "B"
    for position in parse(BLOCKED), before.play("pass"):
        with pytest.raises(IllegalError, match="only for a player who has no move"):
            position.play("pass")
    assert Sitting(before, ["human", "human"]).story()[-1].endswith("; A cannot move and is passed over")


@pytest.mark.parametrize(
    ("skips", "standing"),
    [
        ("-", "B to move."),
        ("B", "B misses a turn and is passed over. A misses a turn and is passed over. B to move."),
    ],
)
def test_a_missed_turn_is_told(skips, standing):
    assert parse(f"mont-saint-michel seed=1 skips={skips} moves=roll,die:quicksand").standing == standing


@pytest.mark.parametrize(
    ("position", "move"),
    [
        (BLOCKED, "a3-d3:1"),
        ("battle-sheep board=4B... turn=A", "a1-d1:1"),
        ("sheep-collapse players=2 seed=1", "@r11"),
        ("mont-saint-michel seed=1", "i9-h9"),
        ("mont-saint-michel tiles=b1:ew phase=walk pips=2", "i9-h9"),
    ],
)
def test_moving_for_another_player(position, move):
    with pytest.raises(IllegalError, match=r"is B's, and A is to move \(turn=B"):
        parse(position).play(move)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["\x1b[1mbattle-sheep\x1b[0m", "     │", " 4" + "  ." * 20, "Battle Sheep™"])
def test_text_that_is_not_prose_is_decoded(text, encoding):
    assert sheepsearch.decode(text.encode(encoding)) == text


def test_a_narrow_picture_shows_its_step():
    position = parse("battle-sheep board=-/---5B/1C")
    assert parse(position.picture(width=20)) == position


def test_play_never_leaves_the_limits():
    rich = parse("sheep-collapse sheep=c3,r11 coins=999999,0 items=d3:8 moves=e")
    assert "coins=1000007,0" in str(rich) and parse(str(rich)) == rich
    with pytest.raises(IllegalError, match="not from 0 to 999999"):
        parse("sheep-collapse players=2 coins=1000000,0")
    wide = parse(f"battle-sheep board=.{'-' * 195}. tiles=15")
    while "+" in wide.moves()[0]:
        wide = wide.play(max(wide.moves(), key=lambda move: max((len(c), c) for c in columns(move))))
        assert parse(str(wide)) == wide
    assert len(str(wide)) > 230
    far = parse("999999998,0|999999999,0|999999998,1|999999999,1|t").play("f4+g4+f5+g5")
    assert parse(far.write("softserve")) == far


def columns(tile):
    return [cell.rstrip("0123456789") for cell in tile.split("+")]
