"""A service that keeps versioned graphical models and answers questions about them."""

__version__ = "0.2.0"
