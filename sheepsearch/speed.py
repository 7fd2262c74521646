"""A path that released programs and pickles name."""

from .benchmarking.bench import bench

__all__ = ["bench"]
