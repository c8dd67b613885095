"""The rules of the repository, above the store: pushes, aliases, contracts and tokens."""
