"""Users' text: bytes to lines, tidying a paste, the grammar that all games share, and rules files."""
