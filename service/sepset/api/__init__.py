"""The HTTP API: a module of thin views for each resource. Each module that has a `blueprint` adds its routes."""
