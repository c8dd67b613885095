"""What kernels are built with."""
