"""The installation's Celery application, for Celery's own tools: `celery -A sepset_workers events`, or Flower."""

from sepset.jobs.broker import Broker
from sepset.settings import Settings
from sepset.store.database import Database

_settings = Settings.from_environment()
app = Broker(_settings, Database(_settings)).app
