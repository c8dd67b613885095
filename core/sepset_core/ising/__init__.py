"""Ising models: Markov chains with error bars, exact ensembles and ground states."""
