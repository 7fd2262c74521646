"""Nothing is lost, and the page says what the server is doing."""

from xml.etree import ElementTree

from playwright.sync_api import expect

from sheepsearch import parse

from .cases import CASES, each_game
from .driver import Server


def branch(user, case):
    user.open(case.line)
    case.one.make(user)
    user.key("Home")
    case.other.make(user)
    return user.page.url, user.node(), user.moves()


def test_a_reload_a_closed_tab_and_a_killed_server_lose_nothing(new_user, tmp_path):
    with Server(tmp_path, "--threads", "1") as first:
        user = new_user(first)
        games = [branch(user, case) for case in CASES]
        user.page.reload()
        expect(user.find(".variation")).to_be_visible()
        assert (user.page.url, user.node(), user.moves()) == games[-1]
        user.set_up("Sheep Collapse")
        user.stamp("Block", "h5")
    expect(user.find(".banner")).to_contain_text("The server has gone away")

    with Server(tmp_path, "--threads", "1", port=first.port) as second:
        expect(user.find(".banner.offline")).to_have_count(0)
        user.stamp("Block", "h6")
        expect(user.find(".board .block[data-at]")).to_have_count(2)
        user.page.close()

        user = new_user(second)
        for case, game in zip(CASES, games, strict=True):
            user.visit()
            user.click(user.find(".saved a").filter(has_text=case.title).filter(has_text="2 players"))
            expect(user.find(".variation")).to_be_visible()
            assert (user.page.url, user.node(), user.moves()) == game

        user.page.go_back()
        user.click(user.button("Delete").first)
        expect(user.find(".saved li")).to_have_count(3)
        user.page.reload()
        user.click(user.find("summary"))
        user.press("Bring back")
        expect(user.find(".saved li")).to_have_count(4)


def test_saved_games_have_pictures_and_names(user):
    user.start("Battle Sheep", "Play", Player_B="easy")
    user.step("Lay the rest at random")
    user.visit()
    first = user.find(".saved li").first
    expect(first).to_contain_text("A human, B easy")
    expect(first.locator(".picture .cell")).to_have_count(32)
    user.click(first.get_by_label("Rename"))
    user.page.get_by_label("Name", exact=True).fill("<b>With Gran</b>")
    user.press("Save")
    expect(first.locator("b")).to_have_text("<b>With Gran</b>")
    user.click(first.locator("a"))
    expect(user.find("h1")).to_have_text("<b>With Gran</b>")


def test_a_browser_without_the_key_is_told_so_and_a_false_key_spoils_nothing(browser, server):
    with browser.new_page() as page:
        page.goto(server.origin)
        expect(page.locator(".banner")).to_contain_text("does not have the board's key")
        page.goto(server.address)
        expect(page.locator(".kinds")).to_be_visible()
        assert server.key not in page.url
        page.goto(f"{server.origin}/?key=false")
        expect(page.locator(".kinds")).to_be_visible()
        assert page.context.cookies() == []


@each_game
def test_a_record_a_picture_and_a_link_are_taken_away(user, case, cli):
    user.open(case.line)
    case.one.make(user)
    position = user.position()
    user.press("Share")

    record = user.download("Download the record")
    assert position in cli("show", "-", "--json", input=record).stdout
    assert parse(record).history[0] == case.one.text
    picture = ElementTree.fromstring(user.download("Download a picture"))
    assert picture.findtext("{http://www.w3.org/2000/svg}title") == position

    user.press("Copy the link")
    expect(user.find("dialog .notice")).to_contain_text("The link is copied")
    link = user.page.evaluate("navigator.clipboard.readText()")
    assert "key" not in link
    user.page.goto("about:blank")
    user.messages.clear()
    user.page.goto(link)
    expect(user.find("main.game")).to_be_visible()
    assert user.position() == position


def test_the_editor_works_while_the_kernels_compile(new_user, tmp_path):
    with Server(tmp_path / "games", SHEEPSEARCH_CACHE=str(tmp_path / "empty")) as cold:
        user = new_user(cold)
        user.set_up("Battle Sheep")
        expect(user.find(".banner")).to_contain_text("The engine is compiling")
        user.stamp("Upright tile", "0,0")
        expect(user.find(".cell.grass")).to_have_count(4)
        expect(user.find(".banner")).to_contain_text("The engine is compiling")
