"""Sheep Collapse: the rules, the day planner, and whole turns for the searchers."""
