"""The times that a cron line names."""

from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

from sepset_core.errors import InvalidRequest, shown, suggestion

NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


def next_time(cron: str, time_zone: str, after: float) -> float:
    """Return the first time after `after` that the line names. Clock changes are treated as by Debian's cron."""
    if time_zone not in _time_zones():
        hint = suggestion(time_zone, _time_zones())
        raise InvalidRequest(f"{shown(time_zone)} is not an IANA time zone, such as 'Europe/Paris' or 'UTC'.{hint}")
    line = NICKNAMES.get(cron.strip().lower(), cron)
    try:
        if line.lstrip().startswith("@"):
            raise CronSimError("No such nickname")
        if len(line.split()) != 5:
            raise CronSimError("Wrong number of fields")
        times = CronSim(line, datetime.fromtimestamp(after, ZoneInfo(time_zone)))
        return next(time.timestamp() for time in times if time.timestamp() > after)
    except (CronSimError, StopIteration, ValueError) as error:
        raise InvalidRequest(
            f"The cron line {shown(cron)} cannot be used: {str(error).lower() or 'it never comes round'}. "
            "Give the minute, hour, day of the month, month and day of the week, as in '30 2 * * mon-fri', "
            f"or one of {', '.join(NICKNAMES)}."
        ) from None


@cache
def _time_zones() -> set[str]:
    return available_timezones()
