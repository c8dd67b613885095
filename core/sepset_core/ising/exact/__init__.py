"""The exact ensemble of a few spins."""
