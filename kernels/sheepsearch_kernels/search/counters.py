"""What each search thread shares with Python: its node count, its limit and its stop flag."""

from ..lowlevel.jit import Record, inline, layout
from ..lowlevel.memory import atomic_load, field_address

COUNTERS = layout(
    ("stop", "i8"),  # set by Python, which keeps the time, or by the thread at its node limit
    ("nodes", "i8"),
    ("node_limit", "i8"),
    ("random", "u8"),  # this thread's generator
    ("padding", "u1", 96),  # keeps other threads' counters out of this cache line and the next
)


@inline
def is_stopped(counters: Record) -> bool:
    return atomic_load(field_address(counters, "stop")) != 0


@inline
def count_node(counters: Record) -> None:
    counters.nodes += 1
    if counters.nodes >= counters.node_limit:
        counters.stop = 1
