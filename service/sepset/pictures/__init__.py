"""Pictures of models and of results, drawn as SVG."""
