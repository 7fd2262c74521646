"""What a position is worth, and which turns a search considers."""
