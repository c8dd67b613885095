"""A distribution as a product of factors, and as a model of another kind."""
