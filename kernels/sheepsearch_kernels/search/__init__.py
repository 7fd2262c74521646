"""The searchers, each written once against the contract in `game.py`."""
