"""`If-Match` and `If-None-Match`, evaluated in one way for reads and for changes.

Tags are compared weakly even for `If-Match`: a proxy that compresses an answer puts `W/` before its tag, which names a
state and not a string of bytes.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from werkzeug.datastructures import ETags

from sepset.problems import Stale

Tags = Sequence[str] | None
"""The entity tags that name a thing as it is now: empty if it has none, and None if it does not exist."""


@dataclass(frozen=True)
class Preconditions:
    """A request's two headers, each None if it was not sent."""

    if_match: ETags | None = None
    if_none_match: ETags | None = None

    def check_change(self, what: str, tags: Tags, parent_tag: str | None = None) -> None:
        """Raise `Stale` unless `what` may be changed. `If-Match` may also name the tag of what holds it."""
        if tags is not None and parent_tag:
            self._check_match(what, [*tags, parent_tag])
        else:
            self._check_match(what, tags)
        if _matches(self.if_none_match, tags):
            raise Stale(f"If-None-Match names {what}, which exists already; leave the header out to change it.")

    def is_modified(self, tags: Tags) -> bool:
        """Whether a read needs its answer, and not 304. Raises `Stale` if `If-Match` fails."""
        self._check_match("this resource", tags)
        return not _matches(self.if_none_match, tags)

    def _check_match(self, what: str, tags: Tags) -> None:
        if self.if_match is None or _matches(self.if_match, tags):
            return
        if tags is None:
            raise Stale(f"If-Match cannot hold, since {what} does not exist; leave the header out.")
        if not tags:
            raise Stale(f"If-Match cannot hold, since {what} has no ETag; leave the header out.")
        raise Stale(f'If-Match is out of date: {what} is now at "{tags[0]}". Read it again, and repeat the request.')


UNCONDITIONAL = Preconditions()
ONLY_IF_NEW = Preconditions(if_none_match=ETags(star_tag=True))


def _matches(header: ETags | None, tags: Tags) -> bool:
    if header is None or tags is None:
        return False
    return header.star_tag or any(map(header.contains_weak, tags))
