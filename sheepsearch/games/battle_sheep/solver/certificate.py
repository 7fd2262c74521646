"""Writing a proof file for a result that the solver has found. docs/proofs.md has the format."""

import gzip
import hashlib
import os
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from sheepsearch.errors import MalformedError
from sheepsearch.verifying.claims import Claim
from sheepsearch.verifying.rules import Table
from sheepsearch.verifying.verify import SAME
from sheepsearch_kernels.checker.positions import PROVER, Position
from sheepsearch_kernels.files import replacing

from ..game import BattleSheep
from .chapters import Chapter, Note, Order, write_chapters
from .jobs import contradiction, name_of
from .scores import Scorer

_COMPRESSION = 6
_WORTH_KEEPING = 10_000  # bytes of a chapter, for a checkpoint
_KEY_BYTES = 1000  # that the checker allows for each table that it remembers
_KEYS_SHARE = 1 / 4  # of the memory


class _SpentError(Exception):
    """A limit has run out."""


def write_proof(path: Path, claim: Claim, game: BattleSheep, scorer: Scorer) -> bool:
    """False if a limit ran out first. The file is then left as it was."""
    try:
        with replacing(Path(os.path.realpath(path))) as file:
            if not write_into(file, claim, game, scorer):
                raise contradiction(name_of(game))
    except _SpentError:
        return False
    except OSError as error:
        raise MalformedError(f"cannot write {path}: {error.strerror}") from None
    return True


def write_into(file: BinaryIO, claim: Claim, game: BattleSheep, scorer: Scorer) -> bool:
    """False if the solver could not back its own claim. What has been written then proves nothing."""
    file.write(claim.line().encode())
    holds, nodes = True, scorer.run.nodes
    with gzip.GzipFile("", "wb", _COMPRESSION, file, mtime=0) as body:
        for prover, least_score in claim.goals(game.turn.mover):
            strategy = _Strategy(body, scorer, prover, least_score)
            strategy.write(game, Table.read(claim.position), nodes)
            holds &= strategy.holds
    return holds


class _Strategy:
    """By which the prover forces at least a score."""

    def __init__(self, body: gzip.GzipFile, scorer: Scorer, prover: int, least_score: int) -> None:
        self._body, self._scorer, self._prover, self._least_score = body, scorer, prover, least_score
        self._is_root_players = prover == scorer.solver.root_player
        self._target = least_score if self._is_root_players else 1 - least_score  # in the solver's terms
        self._proved: set[str] = set()
        self.holds = True

    def _say(self, line: str) -> None:
        self._body.write(f"{line}\n".encode())

    def _describe(self) -> dict[str, str]:
        return {"note": "proven; writing the proof"}

    def _works(self, score: int) -> bool:
        return (score >= self._target) == self._is_root_players

    def write(self, game: BattleSheep, table: Table, nodes: int = 0) -> None:
        """`nodes` is what the search of this position took, if that is known."""
        if self._scorer.run.is_spent():
            raise _SpentError
        if table.has_only_slides:
            self._write_slides(game, table, nodes)
            return
        moves = table.moves()
        if not moves:
            self.write(game, table.passed())
            return
        key = None if table.stacks else table.key()
        if key in self._proved:
            self._say(SAME)
            return
        for move in [self._answer(game)] if table.turn == self._prover else moves:
            self._say(move)
            self.write(game.image_after(game.moves[move]), moves[move].least_image())
        if key and _KEY_BYTES * len(self._proved) < _KEYS_SHARE * self._scorer.run.most_bytes:
            self._proved.add(key)

    def _answer(self, game: BattleSheep) -> str:
        score, move = self._scorer.answer(game, self._target, at_any_cost=True)
        if score is None or move is None:
            raise _SpentError
        self.holds &= self._works(score)
        return move

    def _write_slides(self, game: BattleSheep, table: Table, nodes: int) -> None:
        notes = list(self._notes(game)) if game.turn.codes else []
        known = self._scorer.memory.recall(name_of(game), self._target)
        nodes = known.nodes if known else nodes
        queue = deque([table.position(self._prover, self._least_score)])
        while queue:
            starts = [queue.popleft() for _ in range(min(len(queue), self._width()))]
            for chapter in self._chapters(game, table, [self._order(start, notes, nodes) for start in starts]):
                self._say(f"chapter {len(chapter.steps)} {chapter.kept} {len(chapter.left)}")
                self._body.write(chapter.steps)
                self.holds &= not chapter.is_broken
                queue.extend(chapter.left)

    def _width(self) -> int:
        cluster = self._scorer.cluster
        return cluster.room if cluster else self._scorer.run.threads

    def _order(self, start: Position, notes: Sequence[Note], nodes: int) -> Order:
        held = int(start["sides"][PROVER]["held"])
        return Order(start.tobytes(), self._least_score, [note for note in notes if not held & ~note.held], nodes)

    def _notes(self, game: BattleSheep) -> Iterator[Note]:
        name, memory = name_of(game), self._scorer.memory
        known = memory.recall(name, self._target)
        if not known or known.score is None or not self._works(known.score):
            return
        moves = list(game.moves)
        if game.turn.mover == self._prover and known.move:
            yield Note(name, known.move, int(game.state["own"][self._prover]))
            moves = [known.move]
        was_split = any(outcome.score is None for _, outcome in memory.of(name))
        for move in moves if was_split else ():
            yield from self._notes(game.after(game.moves[move]))

    def _chapters(self, game: BattleSheep, table: Table, orders: Sequence[Order]) -> list[Chapter]:
        """From the checkpoint, or else written now."""
        scorer = self._scorer
        keys = [hashlib.sha256(repr(sorted(table.hexes)).encode() + order.start).hexdigest() for order in orders]
        found = {key: chapter for key in keys if (chapter := scorer.memory.chapter(key))}
        missing = {key: order for key, order in zip(keys, orders, strict=True) if key not in found}
        if missing:
            write = scorer.cluster.write_chapters if scorer.cluster else write_chapters
            written = write(scorer.solver, game, table, list(missing.values()), self._describe)
            if written is None:
                raise _SpentError
            for key, chapter in zip(missing, written, strict=True):
                found[key] = chapter
                if not chapter.is_broken and (chapter.later or len(chapter.steps) >= _WORTH_KEEPING):
                    scorer.memory.keep_chapter(key, chapter)
        return [found[key] for key in keys]
