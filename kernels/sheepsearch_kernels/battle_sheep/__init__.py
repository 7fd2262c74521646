"""Battle Sheep. It has two states: `moves.State` on a finished board, and `tiles.State` while tiles remain."""
