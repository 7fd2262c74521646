"""A path that released programs and pickles name."""

from .text.files import decode

__all__ = ["decode"]
