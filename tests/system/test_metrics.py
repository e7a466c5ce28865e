"""Prometheus's own checker reads /metrics."""

import subprocess

import corpus
import web


def test_promtool_finds_no_fault(sw):
    site = web.Site(sw)
    site.learn(corpus.stories(50))
    text = site.open("/metrics").read()
    assert b"\nsensewire_stream_time_seconds " in text
    checked = subprocess.run(["promtool", "check", "metrics"], input=text, capture_output=True)
    assert (checked.returncode, checked.stdout + checked.stderr) == (0, b"")
