import gc

import pytest

from sepset_core.collector import collector_paused


def test_the_collector_runs_again_after_the_outermost_pause_even_if_it_fails():
    with pytest.raises(KeyError), collector_paused():
        with collector_paused():
            pass
        assert not gc.isenabled()
        raise KeyError
    assert gc.isenabled()
