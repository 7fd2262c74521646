"""What each search thread shares with Python: its node count, its limit and its stop flag."""

from ..lowlevel.jit import Record, inline, layout
from ..lowlevel.memory import atomic_load, field_address

METER = layout(
    ("stop", "i8"),  # set by Python, which keeps the time, or by the thread at its node limit
    ("nodes", "i8"),
    ("node_limit", "i8"),
    ("random", "u8"),  # this thread's generator
    ("padding", "u1", 96),  # keeps other threads' meters out of this cache line and the next
)


@inline
def is_stopped(meter: Record) -> bool:
    return atomic_load(field_address(meter, "stop")) != 0


@inline
def count_node(meter: Record) -> None:
    meter.nodes += 1
    if meter.nodes >= meter.node_limit:
        meter.stop = 1
