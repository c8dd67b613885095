"""Writes the catalog and the client's types from the analyses' definitions. `make generated` runs it."""
