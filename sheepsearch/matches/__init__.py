"""Matches between engines, baselines and outside programs."""
