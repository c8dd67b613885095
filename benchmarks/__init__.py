"""Sepset beside its peers. Run with `make benchmark`, or `make benchmark ARGS=ising` for one suite."""
