"""Scoring a table of cases."""
