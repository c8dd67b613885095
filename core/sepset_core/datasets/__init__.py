"""Tables of observations, and reading them from files."""
