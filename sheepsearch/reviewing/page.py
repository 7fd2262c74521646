"""A review as one HTML page."""

import json
from html import escape
from importlib import resources
from string import Template
from typing import TYPE_CHECKING

from ..pictures.svg import EDGE, FAINT_INK, INK, PLAYER_FILLS, Drawing, Point, points, tag
from ..playing.table_hooks import replay
from ..position import Position, drawing_of
from ..text.cells import PLAYERS

if TYPE_CHECKING:
    from .report import Review, ReviewedMove

_WIDTH, _HEIGHT = 520, 220
_LEFT, _RIGHT, _TOP, _BOTTOM = 44, _WIDTH - 34, 16, _HEIGHT - 28
_SIGNS = {"inaccuracy": "?!", "mistake": "?", "blunder": "??", None: ""}
_DASHES = ("none", "8 3", "2 3", "8 3 2 3")


def write_page(review: "Review", title: str) -> str:
    trail = replay(review.position)
    frames = [_frame(trail[move.ply], move) for move in review.moves] + [drawing_of(review.position, [], "")]
    shapes: dict[str, int] = {}  # most are in many frames, and are stored once
    steps = [
        {
            "shapes": [shapes.setdefault(shape, len(shapes)) for shape in frame.shapes],
            "box": f"0 0 {frame.width:.0f} {frame.height:.0f}",
            "x": _x(review, min(number, len(review.moves))),
        }
        for number, frame in enumerate(frames, 1)
    ]
    return Template(resources.files(__package__).joinpath("page.html").read_text(encoding="utf-8")).substitute(
        title=escape(title),
        summary=escape(f"{review.position.standing} {review.verdict}"),
        chart=_chart(review).document("Win chance after each move"),
        tallies=_tallies(review),
        rows="\n".join(_move_row(move) for move in review.moves) + _row("", "", "End", "", review.position.standing),
        record=escape(review.position.record()),
        data=json.dumps({"shapes": list(shapes), "steps": steps}, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _frame(position: Position, move: "ReviewedMove") -> Drawing:
    """What the player saw before the move."""
    lines, caption = [move.played], f"{move.number}. {move.player} plays {' '.join(move.played)}"
    if move.mark and move.better:
        lines.append(move.better)
        caption += f"\nDashed, better: {' '.join(move.better)}"
    return drawing_of(position.view(move.player), lines, caption)


def _row(*cells: object, **attributes: str) -> str:
    return tag("tr", "".join(f"<td>{escape(str(cell))}</td>" for cell in cells), **attributes)


def _move_row(move: "ReviewedMove") -> str:
    played = f"{' '.join(move.played)} {_SIGNS[move.mark]}"
    return _row(move.number, move.player, played, f"{move.win_chance:.0%}", move.remark, **{"class": move.mark or ""})


def _tallies(review: "Review") -> str:
    return "\n".join(
        _row(
            player,
            each.inaccuracies,
            each.mistakes,
            each.blunders,
            f"{100 * each.cost:.0f}",
            f"{100 * each.luck:+.0f}" if each.luck else "-",
        )
        for player, each in review.players.items()
        if each.decisions
    )


def _x(review: "Review", number: int) -> float:
    return round(_LEFT + (_RIGHT - _LEFT) * (number - 1) / max(1, len(review.moves) - 1), 1)


def _chart(review: "Review") -> Drawing:
    def at(number: int, chance: float) -> Point:
        return _x(review, number), _BOTTOM + (_TOP - _BOTTOM) * chance

    chart = Drawing(_WIDTH, _HEIGHT)
    for chance in (0, 0.25, 0.5, 0.75, 1):
        y = at(1, chance)[1]
        chart.add("line", x1=_LEFT, x2=_RIGHT, y1=y, y2=y, stroke=EDGE, stroke_width=1 if chance == 0.5 else 0.4)
        chart.text((_LEFT - 6, y), f"{chance:.0%}", 11, FAINT_INK, text_anchor="end")
    for move in review.moves[:: len(review.moves) // 8 + 1]:
        chart.text((_x(review, move.number), _BOTTOM + 15), str(move.number), 11, FAINT_INK)
    chart.add("line", id="cursor", x1=_LEFT, x2=_LEFT, y1=_TOP, y2=_BOTTOM, stroke=INK)
    ends: list[float] = []
    for player, fill, dashes in zip(PLAYERS, PLAYER_FILLS, _DASHES, strict=True):
        if line := [at(move.number, move.chances[player]) for move in review.moves if player in move.chances]:
            chart.add(
                "polyline", points=points(line), fill="none", stroke=fill, stroke_width=2.5, stroke_dasharray=dashes
            )
            y = line[-1][1]
            while any(abs(y - taken) < 16 for taken in ends):  # letters must not hide each other
                y += 4 if line[-1][1] < _HEIGHT / 2 else -4
            ends.append(y)
            chart.disc((_RIGHT + 16, y), 8, fill, player)
    for move in (move for move in review.moves if move.mark):
        chart.disc(
            at(move.number, move.chances[move.player]), 7, PLAYER_FILLS[PLAYERS.index(move.player)], _SIGNS[move.mark]
        )
    return chart
