"""Going over a game: what each move cost, what was luck, and where it was decided."""
