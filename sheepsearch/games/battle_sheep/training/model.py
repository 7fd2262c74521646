"""What the kernel's network does, for a batch and in JAX, and how far that is from the targets."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import optax
from jax.nn import relu
from jax.ops import segment_max, segment_sum

from sheepsearch_kernels.battle_sheep.network import forward, proving
from sheepsearch_kernels.battle_sheep.network.graph import INPUTS, POOLS
from sheepsearch_kernels.battle_sheep.rules.moves import MAX_SHEEP
from sheepsearch_kernels.battle_sheep.training.samples import MAX_SPLITS, NODES, SAMPLES, SLIDES
from sheepsearch_kernels.lowlevel.vector import LANES

from .dataset import Columns
from .parameters import TABLES, Values

LOSS_WEIGHTS = {
    "winner": 1.0,
    "draw": 0.3,
    "lead": 0.15,
    "flock": 0.03,
    "hexes": 0.1,
    "owners": 0.04,
    "policy": 0.5,
    "places": 0.5,
    "quick policy": 0.5,
    "proof policy": 1.0,
    "hope": 0.3,
    "reaching": 1.0,
    "cost": 0.5,
}
_LARGE_ERROR = 1.0  # beyond this, an error's gradient grows no more
_IMPOSSIBLE = -1e4  # a logit


class Outputs(NamedTuple):
    players: jax.Array  # for each sample and seat
    claims: jax.Array  # for each node
    splits: jax.Array  # for each slide


def _pick(rows: jax.Array, indices: jax.Array) -> jax.Array:
    return rows.at[indices].get(mode="promise_in_bounds")


def _sum_rows(table: jax.Array, indices: jax.Array) -> jax.Array:
    return _pick(table, indices).sum(axis=-2)


def _send(states: jax.Array, nodes: jax.Array, slots: jax.Array, count: int) -> jax.Array:
    return segment_sum(_pick(states, nodes), slots, count, mode="promise_in_bounds")


def think(values: Values, batch: Columns, players: int) -> Outputs:
    """It follows the formulas at the top of the kernels' `forward.py`."""
    matrices = {name: value[players - 2] for name, value in values.items() if name not in TABLES}
    rows = jnp.pad(values["rows"], [(0, 1), (0, 0)])  # for NO_ROW
    games = _sum_rows(rows, batch["game_rows"])
    states = relu(_sum_rows(rows, batch["node_rows"]) + _pick(games, batch["node_sample"]))
    states = states.at[0].set(0)  # the dummy, which the unused links would add up thousands of times
    for layer in matrices["layers"]:
        linked = _send(states, batch["link_nodes"], batch["link_slots"], (INPUTS - 1) * NODES).reshape(NODES, -1)
        states = relu(states + states @ layer[:LANES] + linked @ layer[LANES:])

    pools = _send(states, batch["pool_nodes"], batch["pool_slots"], SAMPLES * players * POOLS)
    pooled = jnp.einsum("spi,pio->spo", pools.reshape(SAMPLES, players, -1), matrices["pooling"][:players])
    own = relu(_sum_rows(rows, batch["player_rows"][:, :players]) + pooled)
    others = jnp.stack([jnp.roll(own, -seats, axis=1) for seats in range(1, players)])
    compared = jnp.concatenate([own, others[0], others[-1], others.max(axis=0)], axis=-1)
    summaries = relu(own + compared @ matrices["summary"])

    context = _pick(summaries[:, 0] @ matrices["context"], batch["slide_sample"])
    ends = _pick(states, batch["slide_ends"]).reshape(SLIDES, -1)
    slides = relu(_sum_rows(values["slide_rows"], batch["slide_rows"]) + context + ends @ matrices["slide"])
    return Outputs(summaries @ matrices["outputs"], states @ matrices["claims"], slides @ matrices["splits"])


def think_quickly(values: Values, batch: Columns) -> tuple[jax.Array, jax.Array]:
    """The quick policy of proofs: the logits of each slide's splits, and each sample's logit of reaching its target."""
    shared = _pick(_sum_rows(values["quick_rows"], batch["position_rows"]), batch["slide_sample"])
    lanes = relu(shared + _sum_rows(values["quick_rows"], batch["slide_rows"])) @ values["quick_splits"][0]
    is_pooled = _pick(batch["is_pooled"] > 0, batch["slide_sample"])[:, None] & (jnp.arange(MAX_SPLITS) == 0)
    logits = jnp.where(is_pooled, lanes[:, proving.POOLED, None], split_logits(lanes, batch["splits"]))
    return logits, segment_max(lanes[:, proving.REACHING], batch["slide_sample"], SAMPLES).clip(min=_IMPOSSIBLE)


def proof_policy_losses(values: Values, batch: Columns, players: int) -> dict[str, jax.Array]:
    logits, reaching = think_quickly(values, batch)
    return {
        "proof policy": _choice_loss(logits, batch["split_targets"], batch["slide_sample"]),
        "hope": batch["is_sample"] @ optax.sigmoid_binary_cross_entropy(reaching, batch["is_reached"]),
    }


def proof_network_losses(values: Values, batch: Columns, players: int) -> dict[str, jax.Array]:
    seats = think(values, batch, players).players
    results = batch["chances"][:, :players]
    costs = (seats[..., [proving.COST_IF_REACHED, proving.COST_IF_MISSED]].sum(axis=1) * results).sum(axis=1)
    return {
        "reaching": optax.softmax_cross_entropy(seats[..., forward.WINNING], results).sum(),
        "cost": batch["is_sample"] @ (2 * optax.huber_loss(costs, batch["costs"], delta=_LARGE_ERROR)),
    }


def all_losses(values: Values, batch: Columns, players: int) -> dict[str, jax.Array]:
    """Each is a sum over the batch's samples."""
    outputs = think(values, batch, players)
    seats = outputs.players

    def total(losses: jax.Array) -> jax.Array:
        return batch["is_sample"] @ losses

    def error(lane: int, targets: jax.Array) -> jax.Array:
        errors = optax.huber_loss(seats[..., lane], targets[:, :players], delta=_LARGE_ERROR)
        return total(2 * errors.mean(axis=1))

    owner_logits = jnp.where(batch["can_own"], outputs.claims[:, : forward.NOBODY + 1], _IMPOSSIBLE)
    place_logits = jnp.where(batch["can_place"], outputs.claims[:, forward.PLACING], _IMPOSSIBLE)
    return {
        "quick policy": _slide_loss(_sum_rows(values["quick"], batch["slide_rows"]), batch),
        "winner": total(optax.softmax_cross_entropy(seats[..., forward.WINNING], batch["chances"][:, :players])),
        "draw": total(optax.sigmoid_binary_cross_entropy(seats[..., forward.DRAWING].sum(axis=1), batch["draw"])),
        "lead": error(forward.HEX_LEAD, batch["leads"]),
        "flock": error(forward.FLOCK_LEAD, batch["flock_leads"]),
        "hexes": error(forward.SHORTFALL, batch["shortfalls"]),
        "owners": optax.softmax_cross_entropy(owner_logits, batch["owners"]).sum(),
        "policy": _slide_loss(outputs.splits, batch),
        "places": _choice_loss(place_logits[:, None], batch["place_targets"][:, None], batch["node_sample"]),
    }


def split_logits(lanes: jax.Array, splits: jax.Array) -> jax.Array:
    """For each slide and number of sheep that move, as in the kernels' `list_splits`."""
    staying = splits[:, None] - 1 - jnp.arange(MAX_SPLITS)
    logits = lanes[:, :MAX_SPLITS] + jnp.take_along_axis(lanes, MAX_SHEEP + staying.clip(0), axis=1)
    return jnp.where(staying >= 0, logits, _IMPOSSIBLE)


def _slide_loss(lanes: jax.Array, batch: Columns) -> jax.Array:
    return _choice_loss(split_logits(lanes, batch["splits"]), batch["split_targets"], batch["slide_sample"])


def _choice_loss(logits: jax.Array, targets: jax.Array, sample_of: jax.Array) -> jax.Array:
    """The cross-entropy of one softmax for each sample, over all of that sample's rows."""
    highest = segment_max(jax.lax.stop_gradient(logits).max(axis=1), sample_of, SAMPLES)
    logits -= highest[sample_of, None]
    totals = segment_sum(jnp.exp(logits).sum(axis=1), sample_of, SAMPLES)
    return (targets * (jnp.log(totals[sample_of, None]) - logits)).sum()
