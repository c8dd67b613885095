"""Planning and running Markov chains, and the estimates that follow from them."""
