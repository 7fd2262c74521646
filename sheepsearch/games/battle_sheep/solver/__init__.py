"""Running the exact solver. docs/solver.md describes the whole."""
