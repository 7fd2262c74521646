"""The best route for the rest of a day."""
