"""Sheep Collapse."""
