"""The learned evaluation and policies: their features, their weights and the forward pass."""
