"""The Markov chains."""
