"""The exact solver for the sliding phase. docs/solver.md argues that each of its prunings is sound.

It answers one question at a time: can a player's *score* reach a target? The score is HEX_SCORE for each hex of their
final lead plus the lead of their largest flock, both over the best rival. An answer at or above the target is a
lower bound on the true score, and one below it is an upper bound.
"""
