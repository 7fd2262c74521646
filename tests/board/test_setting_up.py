"""Getting a position on to the board, in a browser."""

import re

from playwright.sync_api import expect

from sheepsearch import MAX_TEXT, parse

from .cases import SHEEP_COLLAPSE, each_game
from .driver import lay_out_pasture


def analyse(user):
    user.press("Analyse")
    expect(user.find("main.game")).to_be_visible()
    return parse(user.position())


def test_a_pasture_of_32_hexes_gets_advice_within_25_clicks(user):
    wanted = lay_out_pasture(user)
    assert user.clicks <= 25
    assert parse(user.position()) == parse(wanted)


def test_hexes_are_painted_turned_and_undone(user):
    user.set_up("Battle Sheep")
    user.stamp("Paint hexes")
    expect(user.find(".board.paints")).to_be_visible()
    user.cell("0,0").hover()
    user.page.mouse.down()
    for cell in ("1,0", "2,0", "3,0"):
        user.cell(cell).hover()
    user.page.mouse.up()
    expect(user.find(".caption")).to_contain_text("4 hexes. A game for 2 has 32.")
    user.press("Undo")  # the whole stroke
    expect(user.find(".caption")).to_contain_text("0 hexes")

    user.stamp("Paint hexes", "0,0", "1,0", "2,0", "3,0")
    user.stamp("A's stack", "0,0", "1,0", choice="9")
    expect(user.find(".verdict")).to_contain_text("gives A 18 sheep")
    expect(user.find(".holding").first).to_contain_text("18 of 16 sheep")
    expect(user.find(".board .wrong .frame")).to_have_count(2)
    user.stamp("Erase", "1,0")
    user.stamp("B's stack", "3,0", choice="2")
    user.press("Turn right")
    assert analyse(user) == parse("battle-sheep board=9A/././2B turn=A")


def test_sheep_collapse_is_stamped_and_set(user):
    user.set_up("Sheep Collapse")
    user.stamp("Block", "h5")
    user.stamp("3-coin", "e2")
    user.stamp("A's sheep", "d4")
    user.stamp("B's sheep", "r11")
    user.stamp("Wolf", "a1")
    expect(user.find(".verdict")).to_contain_text("a1 is in a lot")
    expect(user.find(".board .wrong .frame")).to_have_count(1)
    user.stamp("Wolf", "k6")

    user.set("cards.B", "fence")  # by day, nobody has a card
    expect(user.find('[name="cards.B"]')).to_have_attribute("aria-invalid", "true")
    expect(
        user.find('[aria-invalid="true"]').first.locator("xpath=ancestor::section").locator(".problem")
    ).to_be_visible()
    for key, value in {"phase": "buy", "cards.B": "-", "sturdy.A": "2", "thin.A": "1", "coins.B": "7"}.items():
        user.set(key, value)
    found = analyse(user)  # A is not at home, and so is not asked to buy
    assert found == parse(
        "sheep-collapse phase=buy turn=B sheep=d4,r11 wolf=k6 items=e2:3,h5:b houses=2+1,0+0 coins=0,7"
    )


def test_mont_saint_michel_is_laid_as_one_player_sees_it(user):
    user.set_up("Mont Saint-Michel")
    user.stamp("Straight", "b1", "b1")  # the second click turns it
    expect(user.find(".verdict")).to_contain_text("b1 runs into the rim")
    expect(user.find(".board .wrong .frame")).to_have_count(1)
    user.stamp("Straight", "b1")
    user.stamp("A's pawn", "b1")
    user.set("hand0", "X")
    user.set("colour-w", "red")
    user.page.get_by_role("region", name="B", exact=True).get_by_label("south").check()
    assert analyse(user) == parse("mont-saint-michel tiles=b1:ew pawns=b1,i9 hands=ILLTX,????? green=nes seen=w,s")


@each_game
def test_a_pasted_picture_opens_and_can_be_edited(user, case):
    user.visit()
    user.find("textarea").fill(parse(case.line).picture())
    user.press("Open the text")
    expect(user.find("main.game")).to_be_visible()
    assert parse(user.position()) == parse(case.line).view("A")
    user.press("Edit")
    expect(user.find(".verdict")).to_contain_text("The position is possible")
    # The editor names a pasture's hexes from its top left, as this one has them.
    assert analyse(user) == parse(case.line).view("A")


def test_a_file_opens_with_a_rules_file(user):
    def choose(field, data):
        field.set_input_files({"name": "chosen.txt", "mimeType": "text/plain", "buffer": data})

    user.visit()
    rules, record = user.find("[name=rules]"), user.page.get_by_label("Open a file")
    choose(record, b" " * (MAX_TEXT + 1))
    expect(user.find(".refusal")).to_contain_text("chosen.txt is longer than the limit of 1,000,000 bytes")
    choose(rules, b"days = 0")
    choose(record, SHEEP_COLLAPSE.line.encode())
    expect(user.find(".refusal")).to_contain_text("days")
    choose(rules, b"days = 3\r\n")
    choose(record, f"{SHEEP_COLLAPSE.line}\r\nmoves=e\r\n".encode("utf-16"))
    expect(user.find(".caption")).to_contain_text("Day 1 of 3")
    assert user.moves() == ["e"]


def test_what_a_user_writes_stays_text(user):
    user.visit()
    user.find("textarea").fill("battle-sheep board=<b>x</b>")
    user.press("Open the text")
    expect(user.find(".refusal")).to_contain_text("<")
    assert user.find(".refusal b").count() == 0
    user.visit("game=<i>../x</i>")
    expect(user.find(".refusal")).to_contain_text("'<i>../x</i>' is not the name of a saved game")
    expect(user.page).to_have_url(re.compile("#home$"))
