"""Questions about a model's graph."""
