"""What every operation on jobs works with."""

from sepset.analyses.definition import Limits
from sepset.jobs.broker import Broker
from sepset.settings import Settings
from sepset.store.database import Database


class JobQueue:
    def __init__(self, settings: Settings, database: Database, analyses: frozenset[str] | None = None) -> None:
        """Workers on this queue take only the jobs of `analyses`, if it is given."""
        self.analyses = analyses
        self.settings = settings
        self.database = database
        self.broker = Broker(settings, database)
        self.limits = Limits(settings.memory_limit, settings.max_job_seconds)
