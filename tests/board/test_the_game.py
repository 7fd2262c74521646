"""The game that was played is one thing, and analysis is another. In a browser."""

from playwright.sync_api import expect

from sheepsearch import parse

from .cases import BATTLE_SHEEP, SHEEP_COLLAPSE

TINY = "battle-sheep board=3A../..3B"


def record_of(user):
    user.press("Share")
    text = user.download("Download the record")
    user.press("Close")
    return text


def test_a_what_if_never_replaces_a_finished_game(user):
    user.open(f"{BATTLE_SHEEP.ending} moves={BATTLE_SHEEP.blunder}")
    user.press("Play from here")
    user.page.get_by_label("Player A").select_option("beginner")
    user.page.get_by_label("Player B").select_option("beginner")
    user.press("Start")
    expect(user.find(".status.over")).to_be_visible()
    played = parse(record_of(user)).history
    user.key("Home")
    user.type(BATTLE_SHEEP.remedy)
    user.page.reload()
    expect(user.find(".status.what-if")).to_be_visible()
    text = record_of(user)
    assert parse(text).history == played
    assert text.endswith(f"from 0 after 0: {BATTLE_SHEEP.remedy}\n")

    user.press("Make this the game")
    expect(user.find(".notice")).to_contain_text("kept as it was")
    user.visit()
    expect(user.find(".saved li").nth(1)).to_contain_text("The game is over")


def test_a_table_takes_back_and_its_record_forgets(user):
    user.start("Sheep Collapse", "Follow a table")
    user.move("h5")
    user.move("h6")
    user.step("Take back")
    user.move("i5")
    assert record_of(user).endswith("moves=drop:h5,drop:i5\n")

    user.step("Back")
    user.move("j5")
    user.press("Make this the game")
    user.move("k5")
    assert parse(record_of(user)).history == ("drop:h5", "drop:j5", "drop:k5")


def test_playing_from_inside_a_record_thinks_and_keeps_the_record(user):
    user.open("battle-sheep board=2A./-/3B.. turn=B moves=a3-c3:1,a1-b1:1,a3-b3:1")
    user.step("Back")
    user.press("Play from here")
    user.page.get_by_label("Player A").select_option("human")
    user.page.get_by_label("Player B").select_option("full")
    user.press("Start")
    expect(user.find(".status.over")).to_contain_text("B won")


def test_a_download_a_saved_file_and_a_link_open_again_without_a_copy(user, server):
    def open_text(text):
        user.visit()
        user.find("textarea").fill(text)
        user.press("Open the text")
        expect(user.find("main.game")).to_be_visible()

    user.open(TINY)
    for line in ("a1-a2:2 c2-b2:1", "a1-c1:2 c2-a2:1", "a1-c1:2 c2-a2:2"):
        user.type(line)
        user.key("Home")
    address, moves, record = user.page.url, user.moves(), record_of(user)
    file = server.games / f"{address.rpartition('=')[2]}.json"
    for text in (record, file.read_text(), address):
        open_text(text)
        assert (user.page.url, user.moves()) == (address, moves)

    saved = file.read_text()
    for text in (record, saved):
        (server.games / f"{user.page.url.rpartition('=')[2]}.json").unlink()
        open_text(text)
        assert user.moves() == moves
    open_text(f"{server.origin}/#open=battle-sheep+board%3D2A.%2F.2B")
    assert parse(user.position()) == parse("battle-sheep board=2A./.2B")


def test_all_since_the_users_move_stays_on_the_screen(user):
    user.open("sheep-collapse sheep=c3,r11 phase=buy coins=5,0 houses=2+3,1+1")
    user.press("Play from here")
    user.press("Start")
    expect(user.find('[data-move="buy:sheepdog"]')).to_contain_text("5 coins, stops ")
    expect(user.find(".reference")).to_contain_text("watch, 16 coins, stops every wolf card; 4 left")
    user.move(choice="buy:sheepdog")
    expect(user.find(".happened li").first).to_contain_text("A: buy a sheepdog")
    expect(user.find(".happened")).to_contain_text("The wolf draws")

    user.open("mont-saint-michel phase=walk pips=1 tiles=e2:ns,e3:ns,e4:ns pawns=e4,i9 hands=ILLTX,IIILL green=s")
    user.press("Play from here")
    user.press("Start")
    user.move("e5")
    expect(user.find("main")).to_have_attribute("data-turn", "A")
    expect(user.find(".happened")).to_contain_text("north entrance; the sheep is red")


def test_a_position_is_corrected_in_the_editor_and_editing_can_be_cancelled(user):
    user.open("sheep-collapse sheep=c3,r11 phase=night houses=2+3,1+1 moves=wolf:grab,set:phase=place")
    user.press("Correct")
    expect(user.find("main.editor")).to_be_visible()
    user.set("thin.A", "3")
    user.press("Correct the game")
    expect(user.find(".notice")).to_contain_text("Corrected the position to houses=2+3,1+0 damaged=B")

    user.open(f"{SHEEP_COLLAPSE.line} moves=e")
    user.press("Edit")
    user.stamp("Block", "h6")
    user.press("Cancel")
    expect(user.find("main.game")).to_be_visible()
    assert user.moves() == ["e"] and "h6" not in user.position()


def test_a_sixth_tile_is_refused(user):
    user.start("Mont Saint-Michel", "Follow a table")
    user.page.get_by_label("Type a move").fill("I L L T X M")
    user.page.keyboard.press("Enter")
    expect(user.find(".refusal")).to_contain_text("'draw:M' is one too many")


def test_turns_and_tiles_are_named_as_on_the_board(user):
    user.open("mont-saint-michel hands=IILTX,????? tiles=b1:ew moves=roll,die:1,a1-b1,roll,die:quicksand")
    expect(user.find(".move-list .number")).to_have_text(["1A", "1A", "2B"])
    expect(user.find(".caption")).to_contain_text("2 turns played")

    user.open("battle-sheep moves=d4+e4+d5+e5,b4+c4+b5+c5")
    expect(user.find(".caption")).to_contain_text("lay a tile on d4, e4, d5 and e5")
