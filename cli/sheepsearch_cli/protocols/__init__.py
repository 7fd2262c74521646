"""Other programs' ways of asking for a move in two-player Battle Sheep."""
