import contextlib

import pytest

from sepset.api.middleware import concurrency as turns
from sepset.api.middleware.concurrency import Turn, Turns
from sepset.problems import RateLimited


def grab(shared, owner):
    held = []
    with contextlib.suppress(RateLimited):
        while True:
            held.append(Turn(shared, owner, light=False))
    return held


def test_each_greedy_owner_gets_half_of_what_is_left():
    shared = Turns(at_once=4, threads=256)
    held = [grab(shared, owner) for owner in "abcd"]
    assert list(map(len, held)) == [128, 64, 32, 16]
    for turn in held[0]:
        turn.end()
    assert shared.free == 144


def test_work_past_the_quota_is_refused_after_waiting_in_line(monkeypatch):
    monkeypatch.setattr(turns, "LINE_SECONDS", 0)
    shared = Turns(at_once=1)
    first, second = (Turn(shared, "ann", light=False) for _ in range(2))
    first.start()
    with pytest.raises(RateLimited, match="1 of your requests"):
        second.start()
    Turn(shared, "ann", light=True).start()
    Turn(shared, "bob", light=False).start()
    assert first.stand_aside()
    second.start()


def test_waiting_for_jobs_leaves_an_owner_room_for_other_requests():
    shared, waiting = Turns(at_once=1, threads=256), 0
    while (turn := Turn(shared, "ann", light=True)).stand_aside():
        waiting += 1
    turn.end()
    assert (waiting, len(grab(shared, "ann"))) == (85, 43)
