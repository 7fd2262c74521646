"""Eight bitboards as one vector, so that a question about all of them takes no loop.

A *choice* is a number whose eight lowest bits say which of the words are meant.
"""

from typing import Annotated, Any, TypeAlias

from llvmlite import ir
from numba import types

from .bits import call_llvm
from .jit import intrinsic, register_type
from .vector import broadcast, loader_and_storer

WORDS = 8

_WORD = ir.IntType(64)
_VECTOR = ir.VectorType(_WORD, WORDS)
_FLAGS = ir.VectorType(ir.IntType(1), WORDS)
_CHOICE = ir.IntType(WORDS)
_WORDS = register_type("words", _VECTOR)
Words: TypeAlias = Annotated[Any, _WORDS]


def _chosen(builder: Any, choice: Any, vector: Any) -> Any:
    """The others are zero."""
    return builder.select(builder.bitcast(builder.trunc(choice, _CHOICE), _FLAGS), vector, _VECTOR(None))


load_words, store_words = loader_and_storer(_WORDS, _VECTOR)


@intrinsic
def no_words(_: Any) -> Any:
    return _WORDS(), lambda *_: _VECTOR(None)


@intrinsic
def meeting(_: Any, words: Any, bits: Any) -> Any:
    """The choice of the words that have any of these bits."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        common = builder.and_(values[0], broadcast(builder, _VECTOR, values[1]))
        flags = builder.icmp_unsigned("!=", common, _VECTOR(None))
        return builder.zext(builder.bitcast(flags, _CHOICE), _WORD)

    return types.int64(_WORDS, types.uint64), emit


@intrinsic
def including(_: Any, words: Any, choice: Any, bits: Any) -> Any:
    """The words, with these bits set in the chosen ones."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.or_(values[0], _chosen(builder, values[1], broadcast(builder, _VECTOR, values[2])))

    return _WORDS(_WORDS, types.int64, types.uint64), emit


@intrinsic
def keeping(_: Any, words: Any, choice: Any, bits: Any) -> Any:
    """Only these bits of the chosen words."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.and_(values[0], _chosen(builder, values[1], broadcast(builder, _VECTOR, values[2])))

    return _WORDS(_WORDS, types.int64, types.uint64), emit


@intrinsic
def union(_: Any, words: Any, choice: Any) -> Any:
    """All the bits of the chosen words."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return call_llvm(builder, f"llvm.vector.reduce.or.v{WORDS}i64", _WORD, _chosen(builder, values[1], values[0]))

    return types.uint64(_WORDS, types.int64), emit
