"""Alembic's migrations, which `sepset migrate` and `sepset serve` run."""
