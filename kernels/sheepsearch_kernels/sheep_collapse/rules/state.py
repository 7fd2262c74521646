"""A position, and what each move does to it."""

from sheepsearch_kernels.contract import MAX_PLAYERS
from sheepsearch_kernels.lowlevel.bits import NONE, as_int, bit, has, popcount
from sheepsearch_kernels.lowlevel.jit import compact, inline
from sheepsearch_kernels.lowlevel.records import Array, Bits, Int8, Int16, Int32, Matrix, Record, shape

from .board import (
    ACTION_POINTS,
    AREAS,
    BLOCK,
    COIN_VALUE,
    KINDS,
    MAX_SHEPHERD_CARDS,
    NO_CARD,
    NOBODY,
    QUOTAS,
    ROUNDS,
    SPRINTS,
    Rules,
    Threat,
)
from .grid import WORDS, is_empty, load, word_of

SCATTER, PLACE, DAY, BUILD, BUY, NIGHT, ENDED = range(7)
OFF_BOARD = -1


class State(Record):
    items: Matrix[Bits] = shape(KINDS, WORDS)
    filled: Array[Bits] = shape(WORDS)  # the cells with an item of any kind
    coins: Array[Int32] = shape(MAX_PLAYERS)
    sheep: Array[Int16] = shape(MAX_PLAYERS)
    blocks: Array[Int16] = shape(MAX_PLAYERS)
    sturdy: Array[Int16] = shape(MAX_PLAYERS)
    thin: Array[Int16] = shape(MAX_PLAYERS)
    wolf: Int16
    supply: Int16
    day: Int16
    sprints: Array[Int8] = shape(MAX_PLAYERS)
    cards: Array[Int8] = shape(MAX_PLAYERS)
    shop: Array[Int8] = shape(MAX_SHEPHERD_CARDS)
    damaged: Int8  # a bit for each player
    phase: Int8
    round: Int8  # from 1
    turn: Int8
    ap: Int8
    quota: Int8  # in a scatter, all before this one are met


@inline
def kind_at(state: State, cell: int) -> int:
    """The kind of the item that is there."""
    kind = 0
    for other in range(1, KINDS):
        kind += other * has(state.items[other, word_of(cell)], cell)
    return kind


@inline
def is_home(rules: Rules, state: State, player: int) -> bool:
    return rules.base_of[state.sheep[player]] == player


@inline
def is_last_day(rules: Rules, state: State) -> bool:
    """Whether the game ends tonight, whatever is played."""
    return state.day == rules.days or (state.supply == 0 and is_empty(load(state.items[BLOCK])))


@inline
def pass_turn(rules: Rules, state: State) -> None:
    state.ap = ACTION_POINTS
    state.turn += 1
    if state.turn == rules.players:
        state.turn = 0
        if state.phase == DAY and state.round < ROUNDS:
            state.round += 1
        else:
            state.round = 1
            state.phase += 1


# ---- The scatter


@inline
def drop_cells(rules: Rules, state: State, word: int) -> Bits:
    """One word of the cells where the next item may fall."""
    return rules.areas[state.quota % AREAS, word] & ~state.filled[word]


@compact
def find_quota(rules: Rules, state: State) -> None:
    """Move on to the first quota that wants an item and has room for one, or else to the placing."""
    while state.quota < QUOTAS:
        kind, area = divmod(as_int(state.quota), AREAS)
        wanted = as_int(rules.quota[state.quota])
        room = NONE
        if wanted and (kind != BLOCK or state.supply):
            for word in range(WORDS):
                wanted -= popcount(state.items[kind, word] & rules.areas[area, word])
                room |= drop_cells(rules, state, word)
            if wanted > 0 and room:
                return
        state.quota += 1
    state.phase = PLACE
    state.quota = 0


@inline
def drop(rules: Rules, state: State, cell: int) -> None:
    kind = state.quota // AREAS
    state.items[kind, word_of(cell)] |= bit(cell)
    state.filled[word_of(cell)] |= bit(cell)
    state.supply -= kind == BLOCK
    find_quota(rules, state)


# ---- The day


@inline
def enter(state: State, player: int, cell: int) -> None:
    """Move a sheep one step, and take the item there."""
    state.sheep[player] = cell
    word = word_of(cell)
    if has(state.filled[word], cell) and cell != state.wolf:
        kind = kind_at(state, cell)
        state.filled[word] ^= bit(cell)
        state.items[kind, word] ^= bit(cell)
        state.blocks[player] += kind == BLOCK
        state.coins[player] += COIN_VALUE[kind]


# ---- The evening and the night


@inline
def site(rules: Rules, state: State, player: int) -> tuple[int, int, int]:
    """The sturdy storeys, thin storeys and loose blocks that a player builds with, a damaged house taken down."""
    sturdy = as_int(state.sturdy[player])
    thin = as_int(state.thin[player])
    blocks = as_int(state.blocks[player])
    if (state.damaged >> player) & 1:
        return 0, 0, blocks + thin + sturdy * rules.sturdy_blocks
    return sturdy, thin, blocks


@inline
def most_sturdy(rules: Rules, state: State, player: int) -> int:
    _, thin, blocks = site(rules, state, player)
    return 0 if thin else blocks // rules.sturdy_blocks


@inline
def build(rules: Rules, state: State, player: int, added: int) -> None:
    sturdy, thin, blocks = site(rules, state, player)
    state.sturdy[player] = sturdy + added
    state.thin[player] = thin + blocks - added * rules.sturdy_blocks
    state.blocks[player] = 0
    state.damaged &= ~(1 << player)


@inline
def can_buy(rules: Rules, state: State, player: int, card: int) -> bool:
    if card == NO_CARD:
        return True
    return state.shop[card] > 0 and state.coins[player] >= rules.price[card] and is_home(rules, state, player)


@inline
def buy(rules: Rules, state: State, player: int, card: int) -> None:
    state.cards[player] = card
    if card != NO_CARD:
        state.shop[card] -= 1
        state.coins[player] -= rules.price[card]


@inline
def is_exposed(rules: Rules, state: State, player: int) -> bool:
    """Whether the wolf hits this player from where it stands."""
    host = rules.base_of[state.wolf]
    return host == NOBODY or not (host != player and is_home(rules, state, player))


@inline
def left_standing(threat: Threat, sturdy: int, thin: int) -> tuple[int, int]:
    """The sturdy and thin storeys of a house that this wolf card has hit."""
    thin = min(thin * (100 - threat.percent) // 100, as_int(threat.keeps))
    return max(0, sturdy - max(0, threat.falls - thin)), max(0, thin - threat.falls)


@compact
def spend_night(rules: Rules, state: State, drawn: int) -> None:
    threat = rules.deck[drawn]
    for player in range(rules.players):
        state.sprints[player] = SPRINTS
        if is_exposed(rules, state, player) and not ((rules.stops[state.cards[player]] >> drawn) & 1):
            sturdy, thin = left_standing(threat, as_int(state.sturdy[player]), as_int(state.thin[player]))
            state.damaged |= (sturdy + thin < state.sturdy[player] + state.thin[player]) << player
            state.sturdy[player] = sturdy
            state.thin[player] = thin
            state.sprints[player] *= not threat.scares
            state.coins[player] *= not threat.steals
        state.cards[player] = NO_CARD
    if is_last_day(rules, state):
        state.phase = ENDED
        return
    for player in range(rules.players):
        state.sheep[player] = OFF_BOARD
    state.day += 1
    state.wolf = rules.den
    state.phase = SCATTER
    find_quota(rules, state)
