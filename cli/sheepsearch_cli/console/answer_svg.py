"""The SVG picture of an answer, from its JSON keys."""

from typing import TYPE_CHECKING, Any

import sheepsearch

if TYPE_CHECKING:
    from sheepsearch import Position

_MOST_DRAWN = 4  # candidates in one picture


def illustrate(position: "Position", data: dict[str, Any]) -> str:
    if "result" in data:
        return position.svg([data["move"]] if data["move"] else [], caption=_solution(data))
    if "home" in data:
        return sheepsearch.Plan(**data).svg(position)
    if "candidates" in data:
        drawn = data["candidates"][:_MOST_DRAWN]
        notes = [f"{' '.join(each['line'])}, win chance {_chance(each)}" for each in drawn]
        caption = f"Best for {data['player']}: " + "\nDashed: ".join(notes)
        return position.svg(drawn[0]["line"], others=[each["line"] for each in drawn[1:]], caption=caption)
    return position.svg()


def _chance(candidate: dict[str, Any]) -> str:
    chance = f"{candidate['win_chance']:.1%}"
    return f"{chance} (proven)" if candidate["proven"] else chance


def _solution(data: dict[str, Any]) -> str:
    value = data["result"]
    if "win_chance" in data and value != "unknown":
        value = f"win chance exactly {data['win_chance']:.2%}"
    elif "margin" in data:
        value += f", hexes {data['margin']:+}"
    if horizon := data.get("horizon"):
        value += " within 1 turn" if horizon == 1 else f" within {horizon} turns"
    if data["move"]:
        value += f", with {data['move']}"
    return f"For {data['player']}: {value}"
