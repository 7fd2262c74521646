"""A path that released programs and pickles name."""

from .text.examples import Example, examples

__all__ = ["Example", "examples"]
