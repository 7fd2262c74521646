"""The solver's transposition table, as Python holds it."""

import numpy as np

from sheepsearch_kernels.battle_sheep.solver import transposition
from sheepsearch_kernels.lowlevel import records

BUCKET_BYTES = 8 * transposition.BUCKET_WORDS
NODES_A_BYTE = 1 / 8  # a table is about full once it has seen this many


class Table:
    """For one board. It starts small, since fresh memory costs time."""

    def __init__(self, size: int) -> None:
        self.entries: np.ndarray = records.aligned_zeros(size // BUCKET_BYTES * BUCKET_BYTES).view(np.uint64)
        self.nbytes = self.size = int(self.entries.nbytes)
        self.nodes_seen = 0  # since it was made or aged

    @property
    def capacity(self) -> int:
        """In nodes."""
        return int(self.nbytes * NODES_A_BYTE)

    @property
    def is_full(self) -> bool:
        return self.nodes_seen >= self.capacity

    def age(self) -> None:
        """Between jobs. It is worth a pass over the table only once that has filled up again."""
        if self.is_full:
            transposition.age(self.entries)
            self.nodes_seen = 0

    def grown(self, size: int) -> "Table":
        """A larger table with the same entries."""
        larger = Table(size)
        transposition.copy_entries(self.entries, larger.entries)
        larger.nodes_seen = self.nodes_seen
        return larger
