"""Positions as people save, paste and type them."""

import json
import random

import pytest

import sheepsearch
from sheepsearch import IllegalError, InputError, MalformedError, parse
from tests.conftest import suite

LINE = "battle-sheep board=--..../-16A...../......./......16B/-....../-.. turn=A moves=b2-g2:6,g4-a4:9"
BOARD = "battle-sheep board=--..../-16A...../......./......16B/-....../-.."
SOLVER = "  -2   0\n 0       0\n   0  +3"
SOFTSERVE = "-1,-1|0,-1|-2,0|0,0|-2,1|-1,1|-1,-1h2|-1,1t3|h"


def midway(game):
    head, moves = suite(f"{game}-games")[0]["position"].split("moves=")
    return parse(f"{head} moves={','.join(moves.split(',')[: 20 if game == 'battle-sheep' else 70])}")


def each_line(change):
    return lambda text: "\n".join(map(change, text.split("\n")))


HABITS = {
    "crlf": lambda text: text.replace("\n", "\r\n") + "\r\n",
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "upper": str.upper,
    "no-break": lambda text: text.replace(" ", "\u00a0"),
    "tabs": each_line(
        lambda line: line.replace(" ", "\t") if "=" in line else line.replace(" " * 8, "\t", line.startswith(" " * 8))
    ),
    "spaced-equals": lambda text: text.replace("=", " = "),
    "spaced-commas": lambda text: text.replace(",", ", "),
    "blank-lines": lambda text: "\n\n" + text.replace("\n", "\n\n") + "\n \n",
    "title": lambda text: "Friday's game, 2 May\n\n" + text,
    "underlined-title": lambda text: "Battle Sheep with Gran\n======================\n" + text,
    "indented": each_line(lambda line: "    " + line),
    "tab-indented": each_line(lambda line: "\t" + line),
    "quoted-reply": each_line(lambda line: "> " + line),
    "fence": lambda text: f"Here it is:\n```text\n{text}\n```\nWhat should I play?\nThanks a lot",
    "ellipsis": lambda text: text.replace("...", "…"),
    "box-name": lambda text: (
        text.replace("battle-sheep", "Battle Sheep™")
        .replace("sheep-collapse", "Sheep Collapse")
        .replace("mont-saint-michel", "Le Mont St. Michel")
    ),
    "trailing-spaces": each_line(lambda line: line + "  "),
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("game", sheepsearch.GAMES)
def test_lines_records_and_pictures_survive_a_habit(game, habit):
    position = midway(game)
    for text in str(position), position.record(), position.picture(), position.picture(colour=True):
        if not (habit == "upper" and "\x1b" in text):
            assert parse(HABITS[habit](text)) == position


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("text", [SOLVER, SOFTSERVE])
def test_outside_formats_survive_a_habit(text, habit):
    assert str(parse(HABITS[habit](text))) == "battle-sheep board=-2A./.-./.3B turn=A"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_encodings(cli, tmp_path, encoding):
    line = LINE.replace("...", "…").replace(" ", "\u00a0")
    (tmp_path / "game.txt").write_bytes(f"# Zoë's game\r\n{line}\r\n".encode(encoding))
    for flag in "--json", "--batch":
        assert json.loads(cli("show", "game.txt", flag).stdout)["position"] == str(parse(LINE))


@pytest.mark.parametrize(
    "moves",
    [
        " moves=b2-g2:6 g4-a4:9",
        " moves=b2-g2:6; g4-a4:9;",
        " moves=1. b2-g2:6 2. g4-a4:9",
        "\nmoves=\nb2-g2:6\ng4-a4:9\n",
        "\nmoves=b2-g2:6,\n      g4-a4:9",
        "\nmoves=b2-g2:6  # bold\n\ng4–a4:9",
        "\nmoves =\n1) b2-g2:6\n2) g4-a4:9\nturn=A",
        ', turn=A, moves="b2-g2:6,g4-a4:9"',
    ],
)
def test_ways_to_list_moves(moves):
    assert parse(BOARD + moves).history == ("b2-g2:6", "g4-a4:9")


@pytest.mark.parametrize(
    "text",
    [
        f"`{LINE}`",
        f"```{LINE}```",
        f'"{LINE}"',
        f"“{LINE}”",
        json.dumps({"position": LINE}),
        LINE.replace("/", "/\n  "),
    ],
)
def test_wrapped_lines(text):
    assert parse(text) == parse(LINE)


def test_a_field_above_the_name_is_no_title():
    assert parse(f"turn=B\n{BOARD}").turn == "B"


def test_a_remark_is_left_out_aloud(cli):
    result = cli("show", "-", "--json", input=f"{LINE}\n\nB to move, I think")
    assert json.loads(result.stdout)["turn"] == "A"
    assert "Line 3, 'b to move, i think', was taken as a remark" in result.stderr


def test_rules_files_as_saved():
    expected = parse("sheep-collapse sprint=straight days=3")
    rules = "\ufeff```toml\r\ndays\u00a0=\u00a03\r\nsprint = “straight”\r\n```\r\n"
    assert str(parse("sheep-collapse", rules)) == str(expected)


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        ("battle-sheep board=17A../..16B", IllegalError, "17A on a1 gives A 17 sheep"),
        ("battle-sheep trun=B", MalformedError, "'trun=b': unknown field; did you mean turn?"),
        ("battle-sheep turn=A turn=B", MalformedError, "given twice"),
        ("battle-sheep seed=7 moves=z9", IllegalError, "'z9' is illegal.*nearest legal moves are d9, b9"),
        (f"{BOARD} moves=b2-e2:6", IllegalError, "stops short.*nearest legal moves are b2-g2:6"),
        ("battle-sheep board=" + "." * 65, MalformedError, "more than 64 hexes"),
        ("battle-sheep\n" + ". " * 65, MalformedError, "line 2, column 129: more than 64 hexes"),
        ("battle-sheep board=—../....", MalformedError, "line 1, column 20: a long dash"),
        ("battle-sheep board=7../2A. moves=a2-b2:1", MalformedError, "'7.' in row 1"),
        ("battle-shep seed=1", MalformedError, "did you mean battle-sheep?"),
        ("battle-sheep" + "\n" * 20_001, MalformedError, "limit of 20,000 lines"),
        (f"{LINE}\n{LINE}", MalformedError, "line 2: a second position"),
        (". . 3A\nbattle-sheep turn=B", MalformedError, "line 1, column 1: .* under the game's name"),
        ("# nothing", MalformedError, "empty"),
        ("0,0|1,0|0,0|h", IllegalError, "entry 3: '0,0' repeats a hex"),
        ("0,0|1,0|2,2h4|h", IllegalError, "stack on 2,2"),
        ("0,0|1,0|0,1|1,1", MalformedError, "ends with the side to move"),
        ("0,0|1,0|h", IllegalError, "not whole tiles"),
        ("  -2   0\n   0       0\n   0  +3", MalformedError, "line 2, column 4: this hex is out of step"),
        ("  -2   0\n 0       0\n   0  *3", MalformedError, "line 3, column 7: '\\*3' is not 0"),
        ("  -2   O\n 0       0\n   0  +3", MalformedError, "line 1, column 8"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refusals(text, kind, words):
    with pytest.raises(kind, match=words):
        parse(text)


@pytest.mark.parametrize(
    "filler", [" ", "a", "a ", "1", "1,", ",", "/", "=", "\n", "a\n", "a=\n", "a,\n", "> ", "0 ", "- ", '"', "[", "a:"]
)
@pytest.mark.parametrize("start", ["", "battle-sheep\n", "battle-sheep board=", "battle-sheep moves=", "1,1", '{"a":'])
def test_long_nonsense_is_answered_or_refused(start, filler):
    """A pattern that took quadratic time would not come back from this."""
    with pytest.raises(InputError):
        parse(start + filler * (30_000 // len(filler)) + "%1")


def test_seeds_never_change():
    assert parse("battle-sheep seed=7").record() == (
        "battle-sheep tiles=8 turn=A moves=e4+d5+e5+d6,b4+c4+b5+c5,i2+h3+i3+h4,g8+f9+g9+f10,f11+g11+e12+f12,d12+c"
        "13+d13+c14,f13+g13+e14+f14,e10+f10+d11+e11"
    )
    assert str(parse("battle-sheep players=4 seed=18446744073709551615")) == (
        "battle-sheep board=-----------------../-----------------../----------------./---------------.../--------"
        "-------.../-------------..-./------------..../--------------../------------..-./-----------..-../-------"
        "--..---./---------../------....--./-......-..-../..-..----.../----..--../---..----./--------../--------."
        " players=4 turn=A"
    )
    assert ",".join(parse("sheep-collapse seed=1").history) == (
        "drop:k7,drop:l7,drop:m9,drop:j6,drop:j8,drop:l8,drop:m6,drop:f3,drop:d4,drop:q6,drop:n6,drop:p13,drop:o1"
        "2,drop:f12,drop:e8,drop:h8,drop:k8,drop:l9,drop:k6,drop:m5,drop:a6,drop:b5,drop:f4,drop:l2,drop:n2,drop:"
        "k2,drop:o9,drop:q12,drop:k11,drop:j13,drop:g10,drop:f9,drop:e4,drop:f1,drop:d3,drop:g1,drop:p2,drop:q5,d"
        "rop:r6,drop:p6,drop:s10,drop:q11,drop:m11,drop:p9,drop:i11,drop:h13,drop:d13,drop:b9"
    )
    assert ",".join(parse("mont-saint-michel seed=0").history) == (
        "green:w,draw:L,draw:I,draw:X,draw:I,draw:L,draw:I,draw:T,draw:I,draw:X,draw:L"
    )


def test_outside_formats_round_trip():
    position = parse(suite("battle-sheep-games")[0]["position"])
    for done in range(len(position.history)):
        now = position.start.play(*position.history[:done])
        assert parse(now.write("softserve")) == now
        if done >= 8:
            assert parse(f"battle-sheep turn={now.turn}\n{now.write('solver')}") == now
    assert parse(SOLVER).write("solver") == SOLVER
    with pytest.raises(IllegalError, match="two players"):
        parse("battle-sheep players=3").write("softserve")


def test_softserve_answers_in_the_callers_coordinates():
    state = sheepsearch.read_softserve(SOFTSERVE.replace("|", "%7C"))
    actions = {state.action(move): move for move in parse(state.line).moves()}
    assert set(actions) == {"-1,-1|1|0,-1", "-1,-1|1|-2,0"}
    assert all(state.move(action) == move for action, move in actions.items())
    assert sheepsearch.read_softserve("5,5|6,5|5,6|6,6|t").move("7,5|8,5|7,6|8,6") == "f4+g4+f5+g5"


def test_the_callers_coordinates_outlast_shifts_of_the_board(cli):
    position, hexes = parse("-7,5|-6,5|-7,6|-6,6|t"), {"-7,5", "-6,5", "-7,6", "-6,6"}
    for _ in range(7):
        hexes |= set(position.action(position.moves()[0]).split("|"))
        position = position.play(position.moves()[0])
        assert set(position.write("softserve").split("|")[:-1]) == hexes
    assert json.loads(cli("best", "--json", SOFTSERVE).stdout)["action"].startswith("-1,-1|1|")
    assert parse(BOARD).action("b2-g2:6") is None


def test_a_link_names_the_player_who_has_just_moved():
    assert parse(f"https://example.org/board/#{SOFTSERVE}").turn == "B"


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_are_answered_or_refused(seed):
    generator = random.Random(seed)
    positions = [midway(game) for game in sheepsearch.GAMES]
    samples = [LINE, LINE, SOLVER, SOFTSERVE, "battle-sheep seed=3 sheep=4", "battle-sheep\n. . 7A\n . - . 2B"]
    samples += [text for each in positions for text in (str(each), each.picture())]
    pieces = [*' \n\t=,/-+.:@#|>`"?0179abdhtz…é²İ\0', "16", "999999999999", "moves=", "tiles=", "first=", "[", "```"]
    accepted = 0
    for _ in range(500):
        text = generator.choice(samples)
        for _ in range(generator.randint(1, 3)):
            at = generator.randrange(len(text) + 1)
            text = (
                text[:at]
                + generator.choice(["", generator.choice(pieces)])
                + text[at + generator.choice([0, 1, 1, 5]) :]
            )
        try:
            position = parse(text)
        except InputError:
            continue
        accepted += 1
        assert parse(str(position)) == parse(position.picture()) == position, text
        assert position.svg(position.moves()[:1])
    assert 25 < accepted < 475
