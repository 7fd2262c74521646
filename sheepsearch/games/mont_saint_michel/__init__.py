"""Mont Saint-Michel: notation, checks, views and pictures."""
