"""SVG pictures."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

import sheepsearch
from sheepsearch import IllegalError, parse
from tests.conftest import suite


def elements(svg, name):
    return list(ElementTree.fromstring(svg).iter(f"{{http://www.w3.org/2000/svg}}{name}"))


def texts(svg):
    return [each.text for each in elements(svg, "text")]


def arrows(svg):
    """Each as its points."""
    lines = [each.get("points") for each in elements(svg, "polyline") if each.get("stroke-width") == "3"]
    return [[tuple(map(float, point.split(","))) for point in line.split()] for line in lines]


@pytest.mark.parametrize("game", sheepsearch.GAMES)
def test_every_move_of_a_game_can_be_drawn(game):
    end = parse(suite(f"{game}-games")[1]["position"])
    position = end.start
    for move in end.history[:140]:
        assert position.standing in " ".join(texts(position.svg([move], others=[position.moves()[-1:]])))
        position = position.play(move)
    assert end.standing in texts(end._repr_svg_())


def test_a_slide_is_an_arrow_and_stacks_have_letters():
    svg = parse("battle-sheep board=5A../..2B").svg("a1-c1:3")
    [(start, end)] = arrows(svg)
    assert start[0] < end[0] and start[1] == end[1]
    assert {"5A", "2B", "3", "b2"} <= set(texts(svg))
    with pytest.raises(IllegalError):
        parse("battle-sheep board=5A../..2B").svg("a1-b1:3")


def test_a_caption_stays_text():
    assert "</text><script>&" in texts(parse("battle-sheep").svg(caption="</text><script>&"))


def test_a_view_is_drawn_without_its_secrets(cli):
    cli("show", "mont-saint-michel hands=ILLTX,IIMMM green=n", "--view", "A", "--svg", "view.svg")
    svg = Path("view.svg").read_text()
    assert "B holds ? ? ? ? ?" in texts(svg) and "G" not in texts(svg) and "MMM" not in svg


@pytest.mark.parametrize(
    ("arguments", "count", "caption"),
    [
        (["best", "midgame", "--nodes", "99", "--top", "3"], 3, "Best for"),
        (["solve", "endgame"], 1, "For B: "),
        (["plan", "dawn"], 4, "A gathers"),
    ],
)
def test_commands_draw_their_answers(cli, arguments, count, caption):
    assert cli(*arguments, "--svg", "answer.svg").exit_code == 0
    svg = Path("answer.svg").read_text()
    assert len(arrows(svg)) == count and any(text.startswith(caption) for text in filter(None, texts(svg)))
