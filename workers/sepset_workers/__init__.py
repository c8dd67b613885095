"""The processes that do jobs: Celery workers, and the sweeper beside them."""
