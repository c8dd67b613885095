"""Datasets, tests of dependence in them, and what they say about a model."""
