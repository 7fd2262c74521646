"""Checking a proof file. With the kernels' `checker`, this is all that a reader must trust. See docs/proofs.md."""
