"""Running the checker's kernel on one chapter, and putting its verdict into words."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sheepsearch_kernels.checker import steps
from sheepsearch_kernels.checker.positions import DEFENDER, Pasture, Position
from sheepsearch_kernels.lowlevel import jit, records

from .rules import ProofError, Table, name_of

_CAUSES = {
    steps.CUT_SHORT: "the chapter ends too soon",
    steps.NO_SUCH_STEP: "there is no such step or slide here",
    steps.NOT_REACHED: "the bounds do not reach the goal",
    steps.FLOCKS_OPEN: "the bounds do not decide the flocks",
    steps.NOT_PROVEN: "this position has not been proved where the step says",
    steps.TOO_MANY: "the chapter keeps or leaves more positions than it says",
    steps.TOO_DEEP: f"the line is longer than the limit of {steps.MAX_DEPTH} moves",
    steps.LEFT_OVER: "the chapter goes on after its proof is complete",
}


def bytes_for(length: int, kept: int, later: int) -> int:
    """The memory that a chapter takes."""
    return length + kept * steps.Kept.dtype.itemsize + later * Position.dtype.itemsize


class Chapter:
    def __init__(self, table: Table, start: Position, data: bytes, kept: int, later: int) -> None:
        self.work = records.new(steps.Work)
        self.work["path"][0]["position"] = start
        self._table = table
        self._arrays = np.frombuffer(data, np.uint8), np.zeros(kept, steps.Kept), np.zeros(later, Position)

    def prepare(self, pasture: Pasture, is_plain: bool) -> None:
        """On the calling thread, which does not count the time to compile."""
        if not is_plain:
            jit.prepare(steps.check_chapter, pasture, self.work, *self._arrays)

    def check(self, pasture: Pasture, is_plain: bool) -> Sequence[Position]:
        """Returns the positions that it leaves to later chapters."""
        arguments = pasture, self.work, *self._arrays
        if is_plain:
            fault = steps.check_chapter.py_func(*map(_with_attributes, arguments))  # type: ignore[attr-defined]
        else:
            fault = steps.check_chapter(*arguments)
        if fault != steps.HOLDS:
            raise ProofError(f"byte {self.work['place']}{self._line()}: {_CAUSES[fault]}")
        return list(self._arrays[-1][: self.work["later"]].copy())

    def _line(self) -> str:
        names = [name_of(cell) for cell in sorted(self._table.hexes)]
        path, moves = self.work["path"], []
        for depth in range(self.work["depth"]):
            ply = path[depth]
            is_pool = ply["position"]["mover"] == DEFENDER and path[depth + 1]["position"]["is_pooled"]
            slide = f"{names[ply['origin']]}-{names[ply['end']]}:{'pool' if is_pool else ply['sheep']}"
            moves.append(slide if ply["sheep"] else "pass")
        return f", after {' '.join(moves)}" if moves else ""


def _with_attributes(data: Any) -> Any:
    """The same memory, whose fields Python can read as a kernel does."""
    return data.view((np.record, data.dtype)) if data.dtype.names else data
