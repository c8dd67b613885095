"""What a graph says is independent of what."""
