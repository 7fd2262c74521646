"""The checker of Battle Sheep proofs, once the stacks are placed. docs/proofs.md has the format and the arguments.

It shares no code with the engine's rules or solver. Read `positions.py`, `lemmas.py` and `steps.py`, in that order.
Each function also runs as plain Python.
"""
