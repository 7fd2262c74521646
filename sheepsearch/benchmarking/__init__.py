"""Fixed work for each game: to time the engine, and to compile it ahead of time."""
