"""The games as numbers, for OpenSpiel and PettingZoo."""
