import os

import pytest

from whyimitate import InternalError
from whyimitate.isolation import run_isolated


def crash_at_first(log, crashes, _deadline):
    log.write_text(log.read_text() + ".")
    if len(log.read_text()) <= crashes:
        os.abort()
    return len(log.read_text())


@pytest.mark.skipif(os.name != "posix", reason="it relies on signals")
def test_a_job_whose_worker_crashes_is_run_once_more(tmp_path):
    def attempts(crashes):
        (tmp_path / "log").write_text("")
        return run_isolated(crash_at_first, tmp_path / "log", crashes, seconds=60)

    assert (attempts(0), attempts(1)) == (1, 2)
    with pytest.raises(InternalError, match="ended with status"):
        attempts(2)
