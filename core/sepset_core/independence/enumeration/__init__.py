"""Listing all the independences that a graph implies."""
