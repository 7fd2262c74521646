"""A game with people at it: their entries, the engine's seats, and the record."""
