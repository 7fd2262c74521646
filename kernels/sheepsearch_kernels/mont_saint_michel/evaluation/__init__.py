"""What a position is worth, and which moves a search considers."""
