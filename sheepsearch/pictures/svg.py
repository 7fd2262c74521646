"""Writing SVG. The colours are Okabe and Ito's, which colour-blind readers can tell apart."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape

Point = tuple[float, float]

PLAYER_FILLS = ("#e69f00", "#56b4e9", "#cc79a7", "#009e73")  # orange, blue, pink, teal; each takes dark lettering
INK = "#1c2321"
FAINT_INK = "#5f6b62"
PAPER = "#fbfaf5"
EDGE = "#9db58a"
MARGIN = 16

_OTHER_INK = "#0055a4"
_LINE_HEIGHT = 22
_LETTER_WIDTH = 7.6  # generous, for the notes' 14 pixels
_LEAST_LETTERS = 56  # in a line of a paragraph
_HEAD = 11  # an arrowhead's length
_HEAD_SPREAD = 0.6  # half its width, as a share of its length
_BASELINE = 0.35  # how far under its middle a text stands, as a share of its size
_SWATCH_ROOM = 18  # for the player's colour before a note


def tag(name: str, content: str = "", /, **attributes: str | float) -> str:
    """`content` is markup."""
    written = ""
    for key, value in attributes.items():
        text = f"{round(value, 1):g}" if isinstance(value, float) else str(value)
        written += f' {key.replace("_", "-")}="{escape(text)}"'
    return f"<{name}{written}>{content}</{name}>" if content else f"<{name}{written}/>"


def points(corners: Sequence[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in corners)


@dataclass
class Drawing:
    """A board with lines of notes under it. Each shape is one element, and later ones lie on top."""

    width: float
    height: float
    shapes: list[str] = field(default_factory=list)

    def add(self, name: str, /, **attributes: str | float) -> None:
        self.shapes.append(tag(name, **attributes))

    def text(self, at: Point, words: str, size: int, fill: str = INK, /, **attributes: str | float) -> None:
        """Centred on a point, unless `text_anchor` says otherwise."""
        settings = {"font_size": size, "fill": fill, "text_anchor": "middle", **attributes}
        self.shapes.append(tag("text", escape(words), x=at[0], y=at[1] + _BASELINE * size, **settings))

    def disc(self, at: Point, radius: int, fill: str, words: str = "", ink: str = INK) -> None:
        self.add("circle", cx=at[0], cy=at[1], r=radius, fill=fill, stroke=INK)
        if words:
            scale = 1.3 if len(words) == 1 else 1.05
            self.text(at, words, round(radius * scale), ink, font_weight="bold")

    def outline(self, corners: Sequence[Point], chosen: bool) -> None:
        """The `chosen` move's marks are solid, and those of other moves dashed."""
        self.add("polygon", points=points(corners), **_stroke(chosen))

    def arrow(self, route: Sequence[Point], chosen: bool, words: str = "", clear: tuple[float, float] = (0, 0)) -> None:
        """It keeps `clear` of its first and last points by these lengths."""
        tip = _towards(route[-1], route[-2], clear[1])
        base = _towards(tip, route[-2], _HEAD)
        tail = _towards(route[0], route[1], clear[0])
        shaft = points([tail, *route[1:-1], base])
        across_x = (base[1] - tip[1]) * _HEAD_SPREAD
        across_y = (tip[0] - base[0]) * _HEAD_SPREAD
        head = [tip, (base[0] + across_x, base[1] + across_y), (base[0] - across_x, base[1] - across_y)]
        stroke = _stroke(chosen)
        self.add("polyline", points=shaft, **stroke)
        self.add("polygon", points=points(head), fill=stroke["stroke"])
        if words:
            self.disc(_towards(tip, route[-2], -9), 11, str(stroke["stroke"]), words, PAPER)

    def note(self, words: str, player: int | None = None) -> None:
        """One more line under the picture, which grows to hold it."""
        left = MARGIN
        middle = self.height + _LINE_HEIGHT / 2 - MARGIN / 2
        if player is not None:
            self.disc((MARGIN + 6, middle), 6, PLAYER_FILLS[player])
            left += _SWATCH_ROOM
        self.text((left, middle), words, 14, text_anchor="start")
        self.height += _LINE_HEIGHT
        self.width = max(self.width, left + _LETTER_WIDTH * len(words))

    def paragraph(self, words: str) -> None:
        """Notes that break between words, where one would make the picture much wider."""
        letters = max(_LEAST_LETTERS, int((self.width - MARGIN) / _LETTER_WIDTH))
        for line in textwrap.wrap(words, letters, break_long_words=False, break_on_hyphens=False) or [""]:
            self.note(line)

    def document(self, title: str) -> str:
        width, height = math.ceil(self.width), math.ceil(self.height)
        body = [tag("title", escape(title)), tag("rect", width=width, height=height, rx=8, fill=PAPER), *self.shapes]
        size: dict[str, str | float] = {"width": width, "height": height, "viewBox": f"0 0 {width} {height}"}
        content = "\n".join(["", *body, ""])
        return tag("svg", content, xmlns="http://www.w3.org/2000/svg", role="img", font_family="sans-serif", **size)


def _stroke(chosen: bool) -> dict[str, str | float]:
    ink: dict[str, str | float] = {"stroke": INK} if chosen else {"stroke": _OTHER_INK, "stroke_dasharray": "6 4"}
    return {**ink, "fill": "none", "stroke_width": 3, "stroke_linejoin": "round"}


def _towards(start: Point, end: Point, length: float) -> Point:
    share = length / (math.dist(start, end) or 1)
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
