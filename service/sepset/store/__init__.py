"""SQLAlchemy tables, and the transactions on them."""
