import math
import multiprocessing
import os
import subprocess
import sys
import time

import pytest

from bigtheta.checks.worker import MEMORY, Stopped, limited


def test_a_process_serves_many_calls_and_survives_a_value_error():
    first = limited(os.getpid, seconds=60)
    with pytest.raises(ValueError, match="domain"):
        limited(math.sqrt, -1, seconds=60)
    limited(print, "stray output", seconds=60)
    assert limited(os.getpid, seconds=60) == first != os.getpid()


def test_a_call_past_its_time_is_killed():
    worker = limited(os.getpid, seconds=60)
    with pytest.raises(Stopped, match=r"no answer within 0\.2 s"):
        limited(time.sleep, 600, seconds=0.2)
    assert limited(os.getpid, seconds=60) != worker


def test_a_crash_is_reported():
    with pytest.raises(Stopped, match="exit code 3"):
        limited(os._exit, 3, seconds=60)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_memory_is_capped():
    with pytest.raises(Stopped, match="out of memory"):
        limited(bytearray, MEMORY, seconds=60)


def test_a_script_needs_no_main_guard_and_runs_once(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("from bigtheta.checks.worker import limited\nprint(limited(abs, -2, seconds=60))")
    done = subprocess.run([sys.executable, "-Werror", script], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("2\n", "")


def test_it_works_inside_a_pool_of_daemons():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(limited, (abs, -2), {"seconds": 60}) == 2
