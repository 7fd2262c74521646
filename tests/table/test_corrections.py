"""`set`, which corrects fields at a table."""

import re

import pytest

from sheepsearch import InputError, Sitting, load, parse, review

DAY = "sheep-collapse sheep=c3,r11 items=e3:b,g3:5 houses=2+1,0+0"
WALK = "mont-saint-michel tiles=b1:ew hands=IIILL,TTTXX green=n phase=walk pips=1"


@pytest.mark.parametrize(
    ("start", "typed", "same"),
    [
        (DAY, "set coins=3,4 wolf=k8", f"{DAY} coins=3,4 wolf=k8"),
        (DAY, " SET  Coins = 3, 4  turn=b", f"{DAY} coins=3,4 turn=B"),
        (DAY, "set items+=h5:b,g3:1 items-=e3", "sheep-collapse sheep=c3,r11 items=g3:1,h5:b houses=2+1,0+0"),
        (DAY, "set items=", "sheep-collapse sheep=c3,r11 houses=2+1,0+0 fallen=1"),
        (DAY, "set houses=2+0,0+0", "sheep-collapse sheep=c3,r11 items=e3:b,g3:5 houses=2+0,0+0 fallen=1"),
        (DAY, "set blocks=2,0", f"{DAY} blocks=2,0"),
        (DAY, "set fallen=9", f"{DAY} fallen=9"),
        (WALK, "set phase=act tiles+=c1:ew", "mont-saint-michel tiles=b1:ew,c1:ew hands=IIILL,TTTXX green=n"),
        ("battle-sheep board=8A..8B", "set turn=B", "battle-sheep board=8A..8B turn=B"),
    ],
)
def test_a_correction_is_kept_in_the_record(start, typed, same):
    corrected = parse(start).play(typed)
    assert corrected == parse(same) == parse(corrected.record())
    assert parse(corrected.record()).history == corrected.history
    assert parse(start).describe(typed).startswith("correct the position to ")


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("set coin=1,2", "did you mean"),
        ("set coins=1", "needs 2 entries"),
        ("set coins", "not a field with a value"),
        ("set wolf=a1", "in a lot"),
        ("set wolf=j7", "already"),
        ("set wolf=j8 wolf=j9", "twice"),
        ("set coins+=1", "is for items and tiles"),
        ("set items-=h9", "nothing on"),
        ("set moves=n", "unknown field"),
        ("set players=3", "entries"),
    ],
)
def test_a_bad_correction_changes_nothing(typed, message):
    sitting = Sitting(parse(DAY), table=True)
    with pytest.raises(InputError, match=message):
        sitting.enter(typed)
    assert sitting.position.history == ()


def test_it_is_only_for_a_table():
    with pytest.raises(InputError, match="--table"):
        Sitting(parse(DAY)).enter("set coins=9,0")


def test_at_the_prompt_it_can_be_undone_saved_and_reviewed(cli):
    typed = ["e", "set", "set coins=9,9", "undo", "set coins=3,4 wolf=k8", "e", "history", "quit"]
    shown = cli("play", DAY, "--table", "--save", "game.txt", input="\n".join(typed) + "\n").stdout
    assert "Set: correct the position to wolf=k8 coins=3,4" in shown and "No:" not in shown
    position = load("game.txt")
    assert position.history == ("e", "set:wolf=k8:coins=3/4", "e")
    found = review(position, nodes=30, threads=1)
    assert [move.played for move in found.moves] == [("e",), ("e",)]
    assert "<svg" in found.html()


def test_a_story_keeps_a_corrected_secret():
    sitting = Sitting(parse(WALK).play("set hands=IIILL,TTTMM green=e", "set turn=B hands=IIILL,TTTXM"))
    assert sitting.story(0, "A") == ["Set: correct a secret", "Set: correct the position to turn=B"]


_CORRECTED = ["@c3", "@r11", "set:coins=3/4", "e"]


@pytest.mark.parametrize("wrap", [1, 2, 3])
def test_a_record_with_a_correction_may_be_wrapped_anywhere(wrap):
    start = "sheep-collapse players=2 seed=7"
    text = f"{start} moves={' '.join(_CORRECTED[:wrap])}\n{' '.join(_CORRECTED[wrap:])}\n"
    assert list(parse(text).history[-4:]) == _CORRECTED


def test_a_correction_may_follow_a_position_on_the_command_line(cli):
    shown = cli("show", "sheep-collapse", "players=2", "seed=7", *_CORRECTED, "--format", "record")
    assert shown.stdout.strip().endswith(",".join(_CORRECTED))


@pytest.mark.parametrize(
    ("houses", "damaged"), [("2+3,1+0", "B"), ("2+2,1+0", "AB"), ("2+3,1+1", "-"), ("2+3,1+1 damaged=A", "A")]
)
def test_a_corrected_house_is_damaged_if_it_is_lower_than_before_the_night(houses, damaged):
    morning = parse("sheep-collapse sheep=c3,r11 phase=night houses=2+3,1+1 moves=wolf:stomp")
    corrected = morning.play(f"set houses={houses}")
    assert f"damaged={damaged} " in str(corrected)
    assert parse(corrected.record()) == corrected


def test_a_records_correction_implies_nothing():
    record = "sheep-collapse sheep=c3,r11 phase=night houses=2+3,1+1 moves=wolf:grab,set:houses=2+3/1+0"
    assert "damaged=AB " in str(parse(record))


def test_a_pasture_of_several_rows_can_be_corrected():
    corrected = parse("battle-sheep board=3A../..3B").play("set board=2A1A./..3B")
    assert parse(corrected.record()) == corrected == parse("battle-sheep board=2A1A./..3B turn=A")


@pytest.mark.parametrize("command", ["best", "plan"])
@pytest.mark.parametrize("moves", ["", "moves=wolf:nap"])
def test_the_advice_for_chances_turn_works_when_it_is_followed(cli, command, moves):
    line = f"sheep-collapse sheep=c3,r11 phase=night {moves}" if moves else "sheep-collapse"
    advice = cli(command, line).stderr
    followed = re.search(r'ask about "(.*)"', advice)[1] if moves else f"{line} {re.search(r'add (seed=1)', advice)[1]}"
    assert cli(command, followed, "--time=0.01").exit_code == 0
