"""The board, the moves, and the regions that a position falls into."""
