"""The rules record of a game: its variant, and the checked values of the rules file."""

import statistics

from sheepsearch.learning import networks
from sheepsearch.text import rulebook
from sheepsearch.text.fields import Fields
from sheepsearch_kernels.lowlevel import records
from sheepsearch_kernels.mont_saint_michel.rules.board import CORNERS
from sheepsearch_kernels.mont_saint_michel.rules.state import (
    HAND_SIZE,
    MAX_PAWNS,
    MAX_PIPS,
    QUICKSAND_FACE,
    WAVE_FACE,
    Rules,
)

from .notation import KINDS

_MAX_TURNS_PER_PLAYER = 10_000
_MAX_OF_A_KIND = 99
_MAX_FACES = 20  # of each sort
_LEAST_TILES = MAX_PAWNS * HAND_SIZE


def read_rules(fields: Fields, table: rulebook.Table) -> Rules:
    players, variant = _read_variant(fields)
    starts = _starting_corners(players, variant)
    rules = records.new(Rules)
    rules["players"] = players
    rules["pawns"] = len(starts)
    rules["teams"] = variant == "teams"
    rules["starts"][: len(starts)] = starts
    rules["blocking"] = fields.choice("blocking", "forbidden", ("forbidden", "allowed")) == "allowed"
    rules["turn_limit"] = players * _within("turns_per_player", table["turns_per_player"], 1, _MAX_TURNS_PER_PLAYER)
    rules["mix"] = [_within(f"tiles.{kind}", table["tiles"][kind], 0, _MAX_OF_A_KIND) for kind in KINDS]
    if sum(table["tiles"].values()) < _LEAST_TILES:
        raise rulebook.error("tiles", f"the deal needs at least {_LEAST_TILES} in all")
    _read_die(table["die"], rules)
    rules["networks"] = networks.store_for("mont-saint-michel").in_use().ctypes.data
    rules["odds"] = 1
    return rules


def _read_variant(fields: Fields) -> tuple[int, str]:
    """The number of players and the variant. Each gives the other its default."""
    usual_players = 4 if fields.text("variant") == "teams" else 2
    players = fields.integer("players", usual_players, 2, 4)
    usual_variant = "teams" if players == 4 else "solo"
    variant = fields.choice("variant", usual_variant, ("solo", "teams", "twin"))
    needed = {"teams": 4, "twin": 2}.get(variant, players)
    if players != needed:
        raise fields.impossible("variant", f"it is for {needed} players, not {players}")
    return players, variant


def _starting_corners(players: int, variant: str) -> tuple[int, ...]:
    if variant == "twin":
        return CORNERS
    if players == 2:
        return CORNERS[::2]  # opposite each other
    return CORNERS[:players]


def _read_die(die: rulebook.Table, rules: Rules) -> None:
    if not 1 <= len(die["numbers"]) <= _MAX_FACES:
        raise rulebook.error("die.numbers", f"it needs 1 to {_MAX_FACES} entries")
    for number in die["numbers"]:
        rules["faces"][_within("die.numbers", number, 1, MAX_PIPS)] += 1
    for name, face in (("quicksand", QUICKSAND_FACE), ("wave", WAVE_FACE)):
        rules["faces"][face] = _within(f"die.{name}", die[name], 0, _MAX_FACES)
    rules["face_count"] = sum(rules["faces"].tolist())
    rules["number_count"] = len(die["numbers"])
    rules["most_pips"] = max(die["numbers"])
    rules["mean_pips"] = statistics.fmean(die["numbers"])


def variant_of(rules: Rules) -> str:
    if rules["teams"]:
        return "teams"
    return "twin" if rules["pawns"] > rules["players"] else "solo"


def _within(key: str, value: int, least: int, most: int) -> int:
    if not least <= value <= most:
        raise rulebook.error(key, f"it must be from {least} to {most}")
    return value
