"""The engine: its limits and threads, and the Python side of each searcher."""

from .questions import best, perft, solve

__all__ = ["best", "perft", "solve"]
