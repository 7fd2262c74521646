"""Battle Sheep. It has two states: `moves.STATE` on a finished board, and `tiles.STATE` while tiles remain."""
