"""The searchers, each written once against the contract in `contract.py`."""
