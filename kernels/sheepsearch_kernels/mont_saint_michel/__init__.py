"""Mont Saint-Michel: path tiles on 9 × 9 cells, a die, hidden hands and one green sheep."""
