"""The weights that order a proof's moves. `solver/policy.py` and `solver/forecast.py` work out the features."""

from sheepsearch_kernels.lowlevel.records import Int16, Matrix, Record, shape
from sheepsearch_kernels.lowlevel.vector import LANES

from .features import Tables
from .forward import Network

MODES = 6  # who is favoured, and whether flocks count

# The quick policy:   splits = rectify(the position's rows + the slide's rows) × a matrix
TABLES = Tables()
# A position's features
STANDING = TABLES.add(9, MODES, 10)
SURPLUS = TABLES.add(5, 5, 6)
SHEEP = TABLES.add(13, 13)
FLOCK_RACE = TABLES.add(10, 6, 6)
POSITION_FEATURES = len(TABLES)
# A slide's
URGENCY = TABLES.add(10, 7, 4)
EXITS = TABLES.add(10, 6, 6)
ORIGIN_ROOM = TABLES.add(10, 12, 3)
DESTINATION_ROOM = TABLES.add(10, 12, 3)
ORIGIN = TABLES.add(6, 4, 8)
DESTINATION = TABLES.add(6, 4, 8)
RIVAL_BLOCKED = TABLES.add(8, 6, 3)
FRIEND_BLOCKED = TABLES.add(8, 6, 3)
PATH = TABLES.add(4, 16, 3)
STRANDED = TABLES.add(7, 5, 5)
ORIGIN_COMPANY = TABLES.add(8, 8, 4)
DESTINATION_COMPANY = TABLES.add(8, 8, 4)
GROWTH = TABLES.add(6, 5, 4)
DENIAL = TABLES.add(6, 4, 4)
FRONTIER = TABLES.add(5, 4, 6)
SLIDE_FEATURES = len(TABLES) - POSITION_FEATURES

# The lanes of a slide's outputs, beside those of its splits. No split moves or leaves more than 14 spare sheep.
REACHING = LANES // 2 - 1  # its highest over the slides is the logit that the mover reaches the target
POOLED = LANES - 1  # the score of the slide of a favoured player

# The lanes of the proof network's outputs, beside WINNING: the logarithm of the nodes that the search takes
COST_IF_REACHED = 5
COST_IF_MISSED = 6


class Proving(Record):
    rows: Matrix[Int16] = shape(TABLES.rows, LANES)
    splits: Matrix[Int16] = shape(LANES, LANES)
    network: Network  # the proof network, which uses the matrices for two players
