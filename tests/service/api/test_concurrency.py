import contextlib

import pytest

from sepset.api.middleware import concurrency
from sepset.api.middleware.concurrency import ConcurrencyLimiter
from sepset.problems import RateLimited


def grab(limiter, owner):
    held = []
    with contextlib.suppress(RateLimited):
        while True:
            held.append(limiter.admit(owner))
    return held


def test_each_greedy_owner_gets_half_of_what_is_left():
    limiter = ConcurrencyLimiter(at_once=4, threads=256)
    held = [grab(limiter, owner) for owner in "abcd"]
    assert list(map(len, held)) == [128, 64, 32, 16]
    for permit in held[0]:
        permit.release()
    assert limiter.free_threads == 144


def test_work_past_the_quota_is_refused_after_queueing(monkeypatch):
    monkeypatch.setattr(concurrency, "MAX_QUEUE_SECONDS", 0)
    limiter = ConcurrencyLimiter(at_once=1)
    first, second = (limiter.admit("ann") for _ in range(2))
    first.start()
    with pytest.raises(RateLimited, match="1 of your requests"):
        second.start()
    limiter.admit("ann", control=True).start()
    limiter.admit("bob").start()
    assert first.suspend()
    second.start()


def test_waiting_for_jobs_leaves_an_owner_room_for_other_requests():
    limiter, waiting = ConcurrencyLimiter(at_once=1, threads=256), 0
    while (permit := limiter.admit("ann", control=True)).suspend():
        waiting += 1
    permit.release()
    assert (waiting, len(grab(limiter, "ann"))) == (85, 43)
