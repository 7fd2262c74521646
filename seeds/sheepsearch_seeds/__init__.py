"""Data to start from: example positions, rules files and evaluation weights."""

from pathlib import Path

FOLDER = Path(__file__).parent
