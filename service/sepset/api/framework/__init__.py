"""What the resources are built with: the blueprint, shared schemas, and the way to the application's state."""
