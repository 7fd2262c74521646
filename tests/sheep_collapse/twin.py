"""Sheep Collapse with the shipped rulings, as plainly as possible. Cells are (column, row), both from 1."""

import itertools
from copy import copy

WAYS = {"n": (0, -1), "e": (1, 0), "s": (0, 1), "w": (-1, 0)}
DECK = {"grab": 2, "stomp": 1, "scare": 2, "steal": 1, "huff": 1, "puff": 1, "blow": 1, "shake": 1, "nap": 1}
PRICES = {"lullaby": 3, "sheepdog": 5, "fence": 8, "watch": 16}
STOPS = {
    "-": [],
    "lullaby": ["scare", "steal"],
    "sheepdog": ["scare", "steal", "grab", "stomp"],
    "fence": ["huff", "puff", "blow", "shake"],
    "watch": list(DECK),
}


def cell(text):
    return ord(text[0]) - 96, int(text[1:])


def name(at):
    return f"{chr(at[0] + 96)}{at[1]}"


def box(first, last):
    (left, top), (right, bottom) = cell(first), cell(last)
    return set(itertools.product(range(left, right + 1), range(top, bottom + 1)))


def ahead(at, way):
    return at[0] + WAYS[way][0], at[1] + WAYS[way][1]


DEN = cell("j7")
LOTS = box("a1", "b2") | box("s1", "t2") | box("s12", "t13") | box("a12", "b13")
GROUND = box("a1", "t13") - LOTS
BASES = [box(*corners) - LOTS for corners in [("a1", "c3"), ("r1", "t3"), ("r11", "t13"), ("a11", "c13")]]
FOREST = box("h5", "m9")
FIELDS = [
    box(*corners) - FOREST - LOTS - base
    for corners, base in zip([("a1", "j6"), ("k1", "t6"), ("k8", "t13"), ("a8", "j13")], BASES, strict=True)
]
QUOTAS = [("b", FOREST, 7), *(("b", field, 2) for field in FIELDS), ("8", FOREST, 2), ("5", FOREST, 3)]
QUOTAS += [(item, field, count) for item, count in (("3", 3), ("1", 4)) for field in FIELDS]


class Twin:
    def __init__(self, line):
        """From a position line that spells out its fields, as the engine writes them."""
        fields = dict(word.split("=") for word in line.split()[1:])
        lists = {key: value.split(",") for key, value in fields.items()}
        self.players, self.phase, self.sprint = int(fields["players"]), fields["phase"], fields["sprint"]
        self.day, self.days, self.supply = int(fields["day"]), int(fields["days"]), int(fields["supply"])
        self.round, self.ap = int(fields.get("round", 1)), int(fields.get("ap", 5))
        self.turn = "ABCD".index(fields.get("turn", "A"))
        self.sheep = [None if text == "-" else cell(text) for text in lists["sheep"]]
        self.wolf = cell(fields["wolf"])
        self.items = {cell(text[:-2]): text[-1] for text in lists["items"] if text != "-"}
        self.sprints, self.blocks, self.coins = ([*map(int, lists[key])] for key in ("sprints", "blocks", "coins"))
        self.houses = [tuple(map(int, text.split("+"))) for text in lists["houses"]]
        self.damaged = [letter in fields["damaged"] for letter in "ABCD"[: self.players]]
        self.cards = lists["cards"]
        self.shop = dict(zip(PRICES, map(int, lists["shop"]), strict=True))
        self.bases = BASES[::2] if self.players == 2 else BASES[: self.players]

    def __eq__(self, other):
        return vars(self) == vars(other)

    def next_drop(self):
        for item, area, count in QUOTAS:
            free = area - set(self.items) - {DEN}
            if sum(self.items.get(at) == item for at in area) < count and free and (item != "b" or self.supply):
                return item, free
        return None

    def is_home(self, player):
        return self.sheep[player] in self.bases[player]

    def paths(self, start):
        paths = list(WAYS)
        if self.ap >= 2 and self.sprints[self.turn]:
            free = map("".join, itertools.product(WAYS, repeat=4))
            paths += free if self.sprint == "free" else [way * 4 for way in WAYS]
        return [path for path in paths if all(at in GROUND for at in itertools.accumulate(path, ahead, initial=start))]

    def site(self):
        (sturdy, thin), blocks = self.houses[self.turn], self.blocks[self.turn]
        return (0, 0, blocks + 2 * sturdy + thin) if self.damaged[self.turn] else (sturdy, thin, blocks)

    def moves(self):
        """With their weights."""
        me, moves = self.turn, []
        if self.phase == "night":
            return {f"wolf:{card}": count for card, count in DECK.items()}
        if self.phase == "scatter":
            moves = [f"drop:{name(at)}" for at in self.next_drop()[1]]
        elif self.phase == "place":
            moves = [f"@{name(at)}" for at in self.bases[me]]
        elif self.phase == "day":
            moves = [*self.paths(self.sheep[me]), *(f"shoo:{path}" for path in self.paths(self.wolf)), "end"]
        elif self.phase == "build":
            _, thin, blocks = self.site()
            moves = [f"build:{count}" for count in range(1 if thin else blocks // 2 + 1)]
        elif self.phase == "buy":
            cards = [card for card in PRICES if self.shop[card] and PRICES[card] <= self.coins[me] and self.is_home(me)]
            moves = [f"buy:{card}" for card in [*cards, "none"]]
        return dict.fromkeys(moves, 1)

    def play(self, move):
        after = copy(self)
        vars(after).update({key: copy(value) for key, value in vars(self).items() if isinstance(value, list | dict)})
        getattr(after, f"_{self.phase}")(move)
        if after.phase == "scatter" and not after.next_drop():
            after.phase = "place"
        return after

    def winners(self):
        heights = [sum(house) for house in self.houses]
        return tuple("ABCD"[player] for player, height in enumerate(heights) if height == max(heights))

    def _pass(self, next_phase):
        self.turn, self.ap = (self.turn + 1) % self.players, 5
        if self.turn == 0 and self.phase == "day" and self.round < 4:
            self.round += 1
        elif self.turn == 0:
            self.phase, self.round = next_phase, 1

    def _scatter(self, move):
        item = self.items[cell(move[5:])] = self.next_drop()[0]
        self.supply -= item == "b"

    def _place(self, move):
        self.sheep[self.turn] = cell(move[1:])
        self._pass("day")

    def _day(self, move):
        me, path = self.turn, "" if move == "end" else move.removeprefix("shoo:")
        for way in path:
            if move.startswith("shoo:"):
                self.wolf = ahead(self.wolf, way)
                continue
            at = self.sheep[me] = ahead(self.sheep[me], way)
            if at in self.items and at != self.wolf:
                item = self.items.pop(at)
                self.blocks[me] += item == "b"
                self.coins[me] += 0 if item == "b" else int(item)
        self.sprints[me] -= len(path) == 4
        self.ap -= {0: self.ap, 1: 1, 4: 2}[len(path)]
        if not self.ap:
            self._pass("build")

    def _build(self, move):
        (sturdy, thin, blocks), count = self.site(), int(move[6:])
        self.houses[self.turn] = sturdy + count, thin + blocks - 2 * count
        self.blocks[self.turn], self.damaged[self.turn] = 0, False
        self._pass("buy")

    def _buy(self, move):
        if (card := move[4:]) != "none":
            self.cards[self.turn] = card
            self.shop[card] -= 1
            self.coins[self.turn] -= PRICES[card]
        self._pass("night")

    def _night(self, move):
        card = move[5:]
        hosts = [player for player, base in enumerate(self.bases) if self.wolf in base]
        self.sprints = [2] * self.players
        for player, (sturdy, thin) in enumerate(self.houses):
            if (hosts and player not in hosts and self.is_home(player)) or card in STOPS[self.cards[player]]:
                continue
            if card == "scare":
                self.sprints[player] = 0
            if card == "steal":
                self.coins[player] = 0
            thin = min(thin, {"huff": 6, "puff": 4, "blow": 2, "shake": thin // 2}.get(card, thin))
            for _ in range({"grab": 1, "stomp": 2}.get(card, 0)):
                sturdy, thin = (sturdy, thin - 1) if thin else (max(0, sturdy - 1), 0)
            self.damaged[player] = (sturdy, thin) != self.houses[player]
            self.houses[player] = sturdy, thin
        self.cards = ["-"] * self.players
        if self.day == self.days or not (self.supply or "b" in self.items.values()):
            self.phase = "over"
        else:
            self.phase, self.day, self.wolf, self.sheep = "scatter", self.day + 1, DEN, [None] * self.players
