"""The board, the state, the moves, and who knows what."""
