"""The games, one to a folder. Each folder's `spec.py` lists all that its game supplies."""
