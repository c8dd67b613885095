"""Causal questions: what to adjust for, whether an effect can be known, and how large it is."""
