"""What a team relies on in a model, and checking it."""
