"""Battle Sheep."""
