"""`play`, driven through its prompts."""

import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

import sheepsearch
from sheepsearch import GAMES, LEVELS, IllegalError, InputError, Sitting, load, match, parse
from sheepsearch_cli.console.saving import SaveFile
from tests.conftest import suite

QUICK = ("--nodes", "30", "--threads", "1", "--seed", "1", "--save", "game.txt")
BOARD = "battle-sheep board=--..../-16A...../......./......16B/-....../-.."
MONT = "mont-saint-michel hands=ILLTX,IIIMM green=n"


def play(cli, *arguments, typed):
    result = cli("play", *arguments, input="".join(f"{line}\n" for line in typed))
    assert result.exit_code == 0, result.stderr
    return result.stdout


def entered(text, *entries, **settings):
    sitting = Sitting(parse(text), table=True, **settings)
    for entry in entries:
        while not sitting.is_waiting:
            sitting.advance()
        sitting.enter(entry)
    return sitting


@pytest.mark.parametrize("start", ["battle-sheep", "sheep-collapse players=2 days=2", "mont-saint-michel"])
def test_a_whole_game_against_the_engine(cli, start):
    shown = play(cli, start, "--seats", "human,easy", *QUICK, typed=["hint", *["go"] * 600])
    end = load("game.txt")
    assert end.turn is None and end.standing in shown
    assert "Hint:" in shown and "No:" not in shown


@pytest.mark.parametrize("game", ["battle-sheep", "sheep-collapse"])
def test_a_table_follows_a_whole_game(cli, game):
    end = parse(min((case["position"] for case in suite(f"{game}-games")), key=len))
    sitting, typed = Sitting(end.start, table=True), []
    for move in end.history:
        if sitting.is_waiting:
            typed.append(move)
        sitting.enter(move) if sitting.is_waiting else sitting.advance()
    play(cli, str(end.start), "--table", *QUICK, typed=typed)
    assert load("game.txt").history == end.history


@pytest.mark.parametrize("me", "AB")
def test_a_table_follows_a_whole_game_from_one_players_view(cli, me):
    end = parse(next(case["position"] for case in suite("mont-saint-michel-games") if len(case["winners"]) == 1))
    position, typed = end.start, []
    for move in end.history:
        seen = position._game.seen_as(move, "AB".index(me))
        typed += [each for each in seen if "?" not in each and each != "pass"]
        position = position.play(move)
    shown = play(cli, str(end.start), "--table", "--me", me, *QUICK, typed=typed)
    assert "No:" not in shown
    assert load("game.txt") == end.view(me) and load("game.txt").winners == end.winners


@pytest.mark.parametrize(
    ("start", "entry", "moves"),
    [
        *(
            (BOARD, entry, "b2-g2:6")
            for entry in ["B2-G2:6", "b2 g2 6", "b2g2 6", "6 from b2 to g2", "b2 east 6", "b2 e 6"]
        ),
        (BOARD, "move 3 sheep from b2 south-east", "b2-b6:3"),
        ("battle-sheep", "e5 e4 d5 d4", "d4+e4+d5+e5"),
        ("battle-sheep board=../..", "b2", "@b2"),
        ("sheep-collapse seed=1", "c3", "@c3"),
        ("sheep-collapse sheep=c3,r11", "e, s shoo n eess", "e s shoo:n eess"),
        ("sheep-collapse sheep=c3,r11", "south", "s"),
        ("sheep-collapse sheep=c3,r11 phase=build blocks=6,0", "2", "build:2"),
        ("sheep-collapse sheep=c3,r11 phase=buy coins=9,0", "buy fence", "buy:fence"),
        ("sheep-collapse sheep=c3,r11 phase=night", "Grab", "wolf:grab"),
        (MONT, "b1 we", "b1:ew"),
        (MONT, "roll 3", "roll die:3"),
        (f"{MONT} tiles=b1:ew,c1:ew phase=walk pips=2", "c1", "a1-c1"),
        (f"{MONT} tiles=b1:ew phase=wave", "b1 a2 ns", "wave:b1-a2:ns"),
    ],
)
def test_forgiving_entry(start, entry, moves):
    assert entered(start, entry).position.history[-len(moves.split()) :] == tuple(moves.split())


@pytest.mark.parametrize(
    ("start", "entry", "words"),
    [
        (BOARD, "b2 g2", "could be b2-g2:1, b2-g2:2"),
        (BOARD, "b2 e2 6", "stops short"),
        (BOARD, "g2 b2 6", "no stack on g2"),
        (BOARD, "!", "is not a move"),
        ("sheep-collapse sheep=c3,r3", "e e e s s s", "'s' comes after the end of the turn"),
        ("sheep-collapse sheep=c3,r3 phase=build blocks=3,0", "3", "'3' is not a move"),
        ("sheep-collapse", "h5 a4", "the forest still needs a block"),
    ],
)
def test_an_entry_is_played_whole_or_not_at_all(start, entry, words):
    sitting = entered(start)
    with pytest.raises(InputError, match=words):
        sitting.enter(entry)
    assert sitting.position.history == ()


@pytest.mark.parametrize("game", GAMES)
def test_garbled_entries_are_played_or_refused(game):
    generator, sitting, played = random.Random(1), Sitting(parse(f"{game} seed=1"), table=True), 0
    for _ in range(150):
        while sitting.position.turn and not sitting.is_waiting:
            sitting.advance()
        before = sitting.position
        if before.turn is None:
            break
        move = generator.choice(before.moves())
        at = generator.randrange(len(move) + 1)
        try:
            sitting.enter(move[:at] + generator.choice([*" ,;:-+@?é0a", "", " wave ", "99999"]) + move[at + 1 :])
        except InputError:
            assert sitting.position is before
        else:
            played += 1
    assert played > 5


def test_a_day_is_set_up_in_five_lines_or_one():
    dawn = parse("sheep-collapse seed=3")
    items = re.search(r"items=(\S+)", str(dawn))[1].split(",")
    by_kind = [" ".join(item[:-2] for item in items if item.endswith(kind)) for kind in "b8531"]
    assert entered("sheep-collapse", *by_kind).position == entered("sheep-collapse", " ".join(items)).position == dawn


def test_hidden_hands_stay_hidden(cli):
    shown = play(cli, "mont-saint-michel", *QUICK, typed=["roll", *["go"] * 4, "history", "hint", "undo", "board"])
    assert set(re.findall(r"hands=\w+,(\S+)", shown)) == {"?????"}
    assert not re.search("green:[nesw]", shown)
    assert all(drawn == "?" for drawn in re.findall(r"B: \w+:.*\n.*Chance: draw:(.)", shown))
    assert "?" not in Path("game.txt").read_text()


def test_people_who_share_a_screen_see_only_their_own_hands(cli):
    shown = play(cli, MONT, "--seats", "human", *QUICK, typed=["", "b1 ew", "", "history"])
    first, second = shown.split("Pass the keyboard to B")
    assert "hands=ILLTX,?????" in first and "IIIMM" not in first
    assert "hands=?????,IIIMM" in second and "draw:?" in second and not re.search("draw:[A-Z]", second)


def test_no_advice_from_a_hand_that_is_not_known():
    sitting = entered(MONT, "b1 ew", "T")
    with pytest.raises(IllegalError, match="only A's secrets"):
        sitting.hint()


def test_undo_takes_back_the_engines_reply_and_does_not_roll_again(cli):
    play(cli, BOARD, *QUICK, typed=["b2 e 6", "undo", "undo"])
    assert load("game.txt").history == ()
    sitting, rolls = Sitting(parse(MONT), ["human"]), set()
    for _ in range(8):
        sitting.enter("roll")
        sitting.advance()
        rolls.add(sitting.position.history)
        sitting.undo()
    assert len(rolls) == 1


def test_resuming_keeps_the_seats_the_rules_and_the_file(cli):
    Path("rules.toml").write_text("# ours\n[shepherd.fence]\nprice = 1\n")
    play(cli, "sheep-collapse players=2", "--rules", "rules.toml", "--seats", "beginner,human", *QUICK, typed=["r11"])
    first = load("game.txt")
    assert first == parse(str(first), Path("rules.toml").read_text()) != parse(str(first))
    assert "A: beginner, B: human" in play(cli, "game.txt", typed=["w", "save other.txt", "end"])
    assert load("game.txt").history == (*first.history, "w")
    assert load("other.txt").history[: len(first.history) + 2] == (*first.history, "w", "end")


def test_a_file_that_play_did_not_write_is_left_alone(cli):
    Path("board.txt").write_text(BOARD)
    for _ in range(2):
        play(cli, "board.txt", "--seats", "human", typed=["b2 e 6"])
    assert Path("board.txt").read_text() == BOARD
    assert [load(path).history for path in Path().glob("battle-sheep-*.txt")] == [("b2-g2:6",)] * 2


def test_a_killed_game_has_lost_nothing(tmp_path):
    command = [sys.executable, "-m", "sheepsearch_cli", "play", BOARD, "--table", "--save", tmp_path / "game.txt"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        print("b2 e 6", file=process.stdin, flush=True)
        next(line for line in process.stdout if line.startswith("B to move"))
        process.kill()
    assert load(tmp_path / "game.txt").history == ("b2-g2:6",)


def test_levels_are_players_of_a_match():
    openings = [parse(case["position"]) for case in suite("battle-sheep-openings")[:6]]
    assert match(openings, [LEVELS[2], LEVELS[0]], parallel=1).score > 0.7


def test_redo_plays_again_what_undo_took_back_even_after_a_restart(cli):
    play(cli, BOARD, "--seats", "human,easy", *QUICK, typed=["b2 g2 6", "go"])
    whole = load("game.txt").history
    play(cli, "game.txt", typed=["undo", "undo"])
    assert load("game.txt").history == () and Path("game.txt").read_text().count("# undone:") == 2
    play(cli, "game.txt", typed=["redo"])
    assert load("game.txt").history == whole[:2]
    assert "nothing to redo" in play(cli, "game.txt", typed=["redo", "redo"])
    assert load("game.txt").history == whole and "undone" not in Path("game.txt").read_text()


def test_only_another_move_replaces_what_was_taken_back():
    sitting = entered("sheep-collapse sheep=c3,r11", "e s", "end")
    sitting.undo(), sitting.undo()
    sitting.enter("e")
    sitting.redo()
    assert sitting.position.history == ("e", "s") and "# undone: end" in sitting.record()
    sitting.enter("s")
    with pytest.raises(IllegalError, match="nothing to redo"):
        sitting.redo()


def test_a_file_that_one_game_holds_is_refused_to_another(cli):
    cli("play", "battle-sheep board=3A.../...3B", "--seats=human", "--save=game.txt", input="quit\n")
    command = [sys.executable, "-u", "-m", "sheepsearch_cli", "play", "game.txt"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as first:
        assert "Saving to game.txt" in first.stdout.readline()
        for arguments in (["game.txt"], ["battle-sheep", "--save=game.txt", "--force"]):
            second = cli("play", *arguments, input="a1-a2:1\n")
            assert (second.exit_code, "in use by another game" in second.stderr) == (2, True)
        first.communicate("a1-d1:2\n")
    assert cli("play", "game.txt", input="d2-a2:1\n").exit_code == 0
    assert sheepsearch.load("game.txt").history == ("a1-d1:2", "d2-a2:1")
    assert [path.name for path in Path().iterdir()] == ["game.txt"]


def test_games_that_start_together_get_files_of_their_own(cli):
    files = [SaveFile.unused("game", ".txt") for _ in range(2)]
    assert [file.path.name for file in files] == ["game.txt", "game-2.txt"]
    for file in files:
        file.close()
