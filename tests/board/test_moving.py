"""Moves and variations by mouse, keys and touch, in a browser."""

from playwright.sync_api import expect

from sheepsearch import parse

from .cases import BATTLE_SHEEP, SHEEP_COLLAPSE, each_game
from .driver import PHONE


def test_targets_light_up_and_each_number_of_sheep_is_weighed(user):
    user.open(BATTLE_SHEEP.line)
    user.wait_for_advice()
    assert user.lit() == {"c6"}
    user.click(user.cell("c6"))
    assert user.lit() == {move[3:].partition(":")[0] for move in parse(BATTLE_SHEEP.line).moves()}
    user.click(user.cell("f6"))
    expect(user.find(".choices b")).to_have_text([str(count) for count in range(1, 16)])
    expect(user.find(".choices .worth")).to_have_count(15)
    expect(user.find(".choices .best")).to_have_count(1)
    user.move(choice="c6-f6:5")
    expect(user.piece("stack", "f6")).to_have_text("5A")
    expect(user.piece("stack", "c6")).to_have_text("11A")


def test_a_day_is_walked_and_a_night_is_entered(user):
    user.open(f"{SHEEP_COLLAPSE.line} round=4 coins=5,0")
    user.click(user.cell("c3"))  # picking the sheep up is no sprint in a circle
    assert {"d3", "c4", "g3", "c7"} <= user.lit()
    user.move("d3")
    user.click(user.cell("j7"))
    expect(user.button("Shoo the wolf")).to_have_attribute("aria-pressed", "true")
    user.move("j8")
    user.move("c3")  # the sheep is in hand again after each move
    user.move(choice="end")
    user.move("q11")
    user.move(choice="end")
    user.move(choice="buy:sheepdog")
    user.move(choice="wolf:nap")
    played = ["e", "shoo:s", "w", "end", "w", "end", "build:0", "build:0", "buy:sheepdog", "buy:none", "wolf:nap"]
    assert user.moves() == played
    user.move("h6")
    user.step("Scatter the rest at random")
    expect(user.find(".caption")).to_contain_text("Day 2")
    assert user.lit() == {"c1", "c2", "c3", "b3", "a3"}


def test_tiles_are_laid_and_dice_are_entered_or_rolled(user):
    user.open("mont-saint-michel tiles=b1:ew hands=IILTX,????? green=nesw")
    assert user.lit() == {move[:2] for move in parse(user.position()).moves() if move != "roll"}
    user.move(choice="roll")
    user.move(choice="die:1")
    user.move("b1")
    user.move("h9", choice="h9:ew")  # B's tile; B's draw is not asked for
    user.move(choice="roll")
    user.move(choice="die:wave")
    user.move("h9", "i8", choice="wave:h9-i8:ns")
    user.move(choice="roll")
    user.step("Roll at random")
    assert parse(user.position()).contents().phase in ("walk", "wave", "act")
    assert user.moves()[:8] == ["roll", "die:1", "a1-b1", "h9:ew", "draw:?", "roll", "die:wave", "wave:h9-i8:ns"]


@each_game
def test_variations_are_made_walked_promoted_and_deleted(user, case):
    def own_moves():
        return [move for move in user.moves() if not move.startswith("draw:")]

    one, other = case.one.text, case.other.text
    current = user.find('.move-list [aria-current="true"]')
    user.open(case.line)
    case.one.make(user)
    user.key("Home")
    case.other.make(user)
    assert own_moves() == [one, other]
    expect(user.find(".variation")).to_contain_text(other)

    user.key("ArrowUp")
    expect(current).to_have_text(one)
    user.key("ArrowLeft")
    expect(current).to_have_count(0)
    user.key("ArrowRight")
    expect(current).to_have_text(one)
    user.step(other)
    user.press("Promote")
    expect(user.find(".variation")).to_contain_text(one)

    user.step("Delete")
    assert own_moves() == [one]
    user.step("Undo", within=".notices")
    assert own_moves() == [other, one]
    user.key("ArrowDown")
    user.key("Delete")
    assert own_moves() == [other]
    user.key("End")
    while own_moves():
        user.key("Backspace")
    user.page.reload()
    expect(user.find("main.game")).to_be_visible()
    user.key("u")
    user.key("u")
    assert own_moves() == [other, one]


def test_a_move_is_made_by_keyboard_alone(user):
    def press(*keys):
        for key in keys:
            user.page.keyboard.press(key)
            user.settle()

    user.open(BATTLE_SHEEP.line)
    press("b")
    expect(user.find(".board-frame [aria-live]")).to_have_text("c6, 16 of A's sheep, can be chosen")
    press("Enter", "n", "Enter", "ArrowRight", "ArrowRight", "Enter")
    user.wait_to_leave("0")
    assert user.moves() == ["c6-f6:3"]
    expect(user.find(".board")).to_be_focused()
    press("Escape")
    user.key("ArrowLeft")
    press("?")
    expect(user.find("dialog")).to_contain_text("Promote this variation")


@each_game
def test_a_phone_takes_touches_and_never_scrolls_sideways(new_user, server, case):
    def overflow():
        user.settle()
        return user.page.evaluate("document.documentElement.scrollWidth") - PHONE["viewport"]["width"]

    user = new_user(server, has_phone=True)
    user.set_up(case.title)
    assert overflow() == 0
    user.open(case.line)
    user.wait_for_advice()
    assert overflow() == 0
    user.click(user.button("Play this line out").first)
    expect(user.find(".previewing")).to_be_visible()
    user.click(user.button("Play this line out").first)
    expect(user.find(".previewing")).to_have_count(0)
    case.one.make(user)
    assert user.moves()[0] == case.one.text

    dark = user.find("body").evaluate("(body) => getComputedStyle(body).backgroundColor")
    user.press("Switch between light and dark")
    expect(user.find("body")).not_to_have_css("background-color", dark)
    user.visit()
    expect(user.find(".saved li").first).to_be_visible()
    assert overflow() == 0
