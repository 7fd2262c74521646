"""What C has and Numba lacks, and the way kernels are compiled and cached. Nothing here knows a game."""
