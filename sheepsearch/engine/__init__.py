"""The engine: its limits and threads, and the Python side of each searcher."""
