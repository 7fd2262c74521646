"""Training the weights from nothing: `python -m sheepsearch.games.battle_sheep.training OUTPUT`."""
