"""What the games' terminal and SVG pictures share."""
