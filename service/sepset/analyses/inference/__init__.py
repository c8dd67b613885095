"""Questions about a model's distribution."""
