"""The model of a picture, its SVG, and what the games' text pictures share."""
