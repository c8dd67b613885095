"""The HTTP API: thin views. Each module that has a `blueprint` adds its routes."""
