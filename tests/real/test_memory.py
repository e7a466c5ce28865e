"""Real news is learned within the least budget."""

from conftest import PROGRAM
from processes import measure


def test_threads_share_the_gaps_of_one_heap(sw, allsides):
    cost = measure(PROGRAM, "learn", "--dir", sw.dir, "--memory", "128M", "--workers", 12, allsides.text)
    assert cost.peak_mib <= 128
