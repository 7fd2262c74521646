"""Mont Saint-Michel written plainly from its rules, for full positions. It shares no code with the engine."""

import copy
from collections import Counter
from fractions import Fraction

STEPS = {"n": (0, -1), "e": (1, 0), "s": (0, 1), "w": (-1, 0)}
BACK = {"n": "s", "e": "w", "s": "n", "w": "e"}
SHAPES = {
    "I": ["ns", "ew"],
    "L": ["ne", "es", "sw", "nw"],
    "T": ["nes", "esw", "nsw", "new"],
    "X": ["nesw"],
    "M": ["m"],
}
KIND = {shape: kind for kind, shapes in SHAPES.items() for shape in shapes}
MIX = {"I": 20, "L": 24, "T": 18, "X": 6, "M": 3}
DIE = ["1", "2", "3", "4", "quicksand", "wave"]
CELLS = [column + row for column in "abcdefghi" for row in "123456789"]
NEXT = {
    cell: {
        side: other
        for side, (right, down) in STEPS.items()
        if (other := chr(ord(cell[0]) + right) + chr(ord(cell[1]) + down)) in CELLS
    }
    for cell in CELLS
}
SHEEP = {"e1": "n", "i5": "e", "e9": "s", "a5": "w"}
GATES = {"e4": "n", "f5": "e", "e6": "s", "d5": "w"}
FIXED = {cell: "".join(NEXT[cell]) for cell in ["e5", "a1", "i1", "i9", "a9", *SHEEP]}


def paths(tiles):
    return FIXED | {cell: "nesw" if shape == "m" else shape for cell, shape in tiles.items()}


def is_blocked(board):
    open_to = {
        cell: [
            other
            for side, other in NEXT[cell].items()
            if side in board.get(cell, "nesw") and BACK[side] in board.get(other, "nesw")
        ]
        for cell in CELLS
    }
    dead = set()
    while dying := [c for c in CELLS if c not in board and c not in dead and len(set(open_to[c]) - dead) < 2]:
        dead.update(dying)
    if any(NEXT[cell][side] in dead for cell, sides in board.items() for side in sides):
        return True
    reached, waiting = {"a1", "e5"}, ["a1"]
    while waiting:
        fresh = set(open_to[waiting.pop()]) - reached
        reached |= fresh
        waiting += fresh
    return not reached >= {*board, *GATES}


class Twin:
    def __init__(self, line, mix=MIX, die=DIE, turns_per_player=100):
        """From a position line that names its players, variant, phase, pawns, hands and green."""
        fields = dict(word.split("=") for word in line.split()[1:] if not word.endswith("=-"))
        self.players, self.variant, self.phase = int(fields["players"]), fields["variant"], fields["phase"]
        self.mix, self.die, self.limit = mix, die, turns_per_player * self.players
        self.turn, self.turns = "ABCD".index(fields.get("turn", "A")), int(fields.get("turns", 0))
        self.pips = int(fields.get("pips", 0))
        self.tiles = dict(entry.split(":") for entry in fields.get("tiles", "").split(",") if entry)
        self.pawns = fields["pawns"].split(",")
        self.starts = ["a1", "i9"] if len(self.pawns) == 2 else ["a1", "i1", "i9", "a9"]
        self.hands = ["".join(sorted(hand.strip("-"))) for hand in fields["hands"].split(",")]
        self.seen = [set(seen) - {"-"} for seen in fields.get("seen", "," * (self.players - 1)).split(",")]
        self.green, self.failed = fields["green"], set(fields.get("failed", ""))
        self.skips = {"ABCD".index(letter) for letter in fields.get("skips", "")}
        self.winners = fields.get("winners", "")
        self.blocking = fields.get("blocking") == "allowed"

    def facts(self):
        """What two equal positions share."""
        return vars(self) | ({"turn": None} if self.phase == "over" else {})

    def bag(self):
        return Counter(self.mix) - Counter(KIND[shape] for shape in self.tiles.values()) - Counter("".join(self.hands))

    def odds(self):
        """Chance's moves with their probabilities; None on a player's turn."""
        if self.phase == "deal" and len(self.green) > 1:
            counts = Counter(f"green:{entrance}" for entrance in self.green)
        elif self.phase in ("deal", "draw"):
            counts = Counter(f"draw:{kind}" for kind in self.bag().elements())
        elif self.phase == "die":
            counts = Counter(f"die:{face}" for face in self.die)
        else:
            return None
        return {move: Fraction(count, counts.total()) for move, count in counts.items()}

    def moves(self):
        if self.phase == "over":
            return []
        if self.phase == "act":
            return ["roll", *(lay for kind in set(self.hands[self.turn]) for lay in self.lays(self.tiles, kind))]
        if self.phase == "walk":
            return list({move for cell in self.pawns[self.turn :: self.players] for move in self.walks(cell)}) or [
                "pass"
            ]
        return self.waves() or ["pass"] if self.phase == "wave" else list(self.odds())

    def lays(self, tiles, kind):
        board = paths(tiles)
        for cell in CELLS:
            if cell in board or not any(other in board for other in NEXT[cell].values()):
                continue
            for shape in SHAPES[kind]:
                sides = "nesw" if shape == "m" else shape
                if (
                    all(side in NEXT[cell] for side in sides)
                    and all(
                        (s in sides) == (BACK[s] in board[other]) for s, other in NEXT[cell].items() if other in board
                    )
                    and (self.blocking or not is_blocked(board | {cell: sides}))
                ):
                    yield f"{cell}:{shape}"

    def waves(self):
        return [
            f"wave:{cell}-{lay}"
            for cell, shape in self.tiles.items()
            if cell not in self.pawns
            for lay in self.lays({other: kept for other, kept in self.tiles.items() if other != cell}, KIND[shape])
            if lay != f"{cell}:{shape}"
        ]

    def walks(self, start):
        board, walkers = paths(self.tiles), {(start, None)}
        for left in range(self.pips, 0, -1):
            onward = set()
            for cell, came in walkers:
                ahead = [NEXT[cell][side] for side in board[cell]]
                usable = [other for other in ahead if other in board and (other != "e5" or left == 1)]
                onward |= {(other, cell) for other in [other for other in usable if other != came] or usable}
            walkers = onward
        for end, came in walkers:
            others = [cell for cell, shape in self.tiles.items() if shape == "m" == self.tiles.get(end) and cell != end]
            tails = [f":{GATES[came]}"] if end == "e5" else [f"-{other}" for other in others] or [""]
            yield from (f"{start}-{end}{tail}" for tail in tails)

    def play(self, move):
        after = copy.copy(self)
        after.tiles, after.pawns, after.hands = dict(self.tiles), list(self.pawns), list(self.hands)
        after.seen, after.failed, after.skips = list(self.seen), set(self.failed), set(self.skips)
        after.pips = 0
        if not after.apply(*move.split(":")):
            after.end_turn()
        return after

    def apply(self, head, *tail):
        """Returns the phase in which the turn goes on, if it does."""
        phase = None
        if head == "roll":
            phase = "die"
        elif head == "green":
            self.green = tail[0]
        elif head == "draw":
            short = [player for player, hand in enumerate(self.hands) if len(hand) < 5]
            player = short[0] if self.phase == "deal" else self.turn
            self.hands[player] = "".join(sorted(self.hands[player] + tail[0]))
        elif head == "die" and tail[0] == "quicksand":
            self.skips.add(self.turn)
        elif head == "die":
            phase, self.pips = ("wave", 0) if tail[0] == "wave" else ("walk", int(tail[0]))
        elif head == "wave":
            del self.tiles[tail[0][:2]]
            self.tiles[tail[0][3:]] = tail[1]
        elif self.phase == "act":
            self.tiles[head] = tail[0]
            self.hands[self.turn] = self.hands[self.turn].replace(KIND[tail[0]], "", 1)
            phase = "draw" if self.bag() else None
        elif head != "pass":
            self.walk(head[:2], head[-2:], *tail)
        if self.phase == "deal":
            phase = "deal" if any(len(hand) < 5 for hand in self.hands) else "act"
        self.phase = phase
        return phase

    def walk(self, start, end, entrance=None):
        pawn = next(pawn for pawn in range(self.turn, len(self.pawns), self.players) if self.pawns[pawn] == start)
        self.pawns[pawn] = end
        if end in SHEEP:
            self.seen[self.turn] = self.seen[self.turn] | {SHEEP[end]}
        if entrance == self.green:
            self.winners = ["AC", "BD"][self.turn % 2] if self.variant == "teams" else "ABCD"[self.turn]
        elif entrance:
            self.failed.add(entrance)
            self.skips.add(self.turn)
            self.pawns[pawn] = self.starts[pawn]

    def end_turn(self):
        self.turns += 1
        self.phase = "over" if self.winners or self.turns >= self.limit else "act"
        self.turn = (self.turn + 1) % self.players
        while self.phase == "act" and self.turn in self.skips:
            self.skips.remove(self.turn)
            self.turn = (self.turn + 1) % self.players

    def perft(self, depth):
        return sum(self.play(move).perft(depth - 1) for move in self.moves()) if depth > 1 else len(self.moves())
