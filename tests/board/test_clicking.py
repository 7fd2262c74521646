"""A click means what was on the screen when it began, and what matters stays on a phone's screen."""

import pytest
from playwright.sync_api import expect

from .cases import BATTLE_SHEEP, MONT_SAINT_MICHEL, SHEEP_COLLAPSE
from .driver import PHONE


def double_click(user, target, has_changed):
    """Its second half comes once the page has answered the first."""
    target.hover()
    for count in (1, 2):
        user.page.mouse.down(click_count=count)
        user.page.mouse.up(click_count=count)
        has_changed()
    user.page.evaluate("import('/socket.js').then(({ send }) => send('download', { kind: 'link', marked: [] }))")
    while not any(message["kind"] == "download" for message in user.messages):  # all before it has been answered
        user.settle()


@pytest.mark.parametrize(
    ("line", "move"), [(MONT_SAINT_MICHEL.line, "roll"), (SHEEP_COLLAPSE.line, "end")], ids=["roll", "end"]
)
def test_a_double_click_makes_one_move(user, line, move):
    user.open(line)
    double_click(user, user.find(f'[data-move="{move}"]'), lambda: user.wait_to_leave("0"))
    assert user.moves() == [move]


def test_a_double_click_on_advice_does_not_play_the_reply(user):
    def wait_for_reply():
        user.wait_to_leave("0")
        expect(user.find(".line").first).to_be_visible()

    user.open(BATTLE_SHEEP.line)
    user.wait_for_advice()
    double_click(user, user.find(".line .play").first, wait_for_reply)
    assert len(user.moves()) == 1


def test_a_double_click_on_analyse_gives_no_error(user):
    user.set_up("Sheep Collapse")
    double_click(user, user.button("Analyse"), lambda: None)
    expect(user.find("main.game")).to_be_visible()
    assert user.find(".refusal").count() == 0


def test_a_press_that_began_before_the_position_changed_does_nothing(user):
    user.open(f"{SHEEP_COLLAPSE.line} moves=end")
    user.find('[data-move="end"]').hover()
    user.page.mouse.down()
    user.page.keyboard.press("Home")
    while user.last("game")["shown"]["node"]:
        user.settle()
    user.page.mouse.up()
    expect(user.find("main")).to_have_attribute("data-node", "0")
    user.key("End")
    assert user.moves() == ["end"]


def test_a_quick_stroke_along_the_top_row_paints_just_the_hexes_under_it(user):
    user.set_up("Battle Sheep")
    user.stamp("Paint hexes")
    first, last = (user.cell(name).bounding_box() for name in ("1,-5", "4,-5"))
    user.cell("1,-5").hover()
    user.page.mouse.down()
    expect(user.find(".caption")).to_contain_text("1 hex.")
    user.page.mouse.move(last["x"] + last["width"] / 2, first["y"] + first["height"] / 2)
    user.page.mouse.up()
    expect(user.find(".caption")).to_contain_text("4 hexes.")
    assert user.find(".cell.grass").evaluate_all("(all) => all.map((each) => each.dataset.cell)") == [
        f"{column},-5" for column in range(1, 5)
    ]


def test_space_with_no_advice_lays_no_tile(user):
    user.open("battle-sheep")
    user.page.keyboard.press("Space")
    user.move("d4")
    assert len(user.moves()) == 1


def is_in_view(locator):
    box = locator.bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= PHONE["viewport"]["height"]


@pytest.mark.parametrize("line", [f"battle-sheep players=4 board=2A/{'./' * 30}2B/2C/2D", "sheep-collapse seed=1"])
def test_the_turn_and_take_back_stay_on_a_phones_screen(new_user, server, line):
    user = new_user(server, has_phone=True)
    user.open(line)
    for _ in range(2):
        assert is_in_view(user.find(".status strong")) and is_in_view(user.button("Take back"))
        user.find(".variations").scroll_into_view_if_needed()


def test_retrys_buttons_stay_on_a_phones_screen(new_user, server):
    user = new_user(server, has_phone=True)
    user.open(f"{BATTLE_SHEEP.ending} moves={BATTLE_SHEEP.blunder}")
    user.press("Review")
    user.step("Retry turn 1")
    assert is_in_view(user.button("Leave off")) and is_in_view(user.button("Show the answer"))
    assert is_in_view(user.find(".board"))
