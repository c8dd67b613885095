"""Questions about Ising models."""
