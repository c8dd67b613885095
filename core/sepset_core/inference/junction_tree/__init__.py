"""The junction tree: elimination orders, plans, the compiled program and its interpreter."""
