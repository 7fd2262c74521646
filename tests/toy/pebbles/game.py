"""Pebbles for the library."""

from sheepsearch.game import Game
from sheepsearch.text.cells import PLAYERS
from sheepsearch_kernels.lowlevel import records

from .kernels import NAMES, Rules, State

MAX_PILE = 60


class Pebbles(Game):
    name = "pebbles"
    field_names = ("players", "teams", "die", "pile", "kept", "turn", "phase")
    phases = ("choose", "roll")
    has_luck = True
    move_examples = "take, spill or roll"

    @classmethod
    def read(cls, fields, diagram, table):
        rules, state = records.new(Rules), records.new(State)
        rules["players"] = players = fields.integer("players", 2, 2, len(PLAYERS))
        rules["sides"] = sides = 2 if players == 4 and fields.integer("teams", 0, 0, 1) else players
        rules["die"] = fields.integer("die", 1, 0, 1)
        state["pile"], state["turn"] = fields.integer("pile", 10, 0, MAX_PILE), fields.player("turn", 0, players)
        state["rolling"] = fields.choice("phase", "choose", cls.phases) == "roll" and rules["die"]
        for side, kept in enumerate(fields.entries("kept", sides)):
            state["kept"][side] = fields.number("kept", kept or "0", 0, MAX_PILE)
        return cls(rules, state)

    def fields(self):
        sides = self.rules["sides"]
        return {
            "players": str(self.players),
            "teams": str(int(sides < self.players)),
            "die": str(int(self.rules["die"])),
            "pile": str(self.state["pile"]),
            "kept": ",".join(map(str, self.state["kept"][:sides])),
            "turn": PLAYERS[self.state["turn"]],
            "phase": self.phase,
        }

    @property
    def phase(self):
        return self.phases[self.state["rolling"]]

    def side(self, player):
        return player % int(self.rules["sides"])

    def picture(self, style, marked):
        line = " ".join([self.name, *(f"{name}={value}" for name, value in self.fields().items())])
        return f"{line}\n# {'o' * self.state['pile']}"

    def move_name(self, code):
        return NAMES[code]

    def describe(self, move):
        return move

    def objection(self, move):
        return "it is not the time for it" if move in NAMES else None
