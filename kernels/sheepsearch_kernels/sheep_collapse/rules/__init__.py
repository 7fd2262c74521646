"""The board, the state and the moves."""
