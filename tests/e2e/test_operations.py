"""Faults that an engine must show, and a folder that is restored, lost in part, or read-only."""

import os
import subprocess
import sys
from typing import Any

import corpus
import engines
import pytest
from conftest import ROOT
from planted_events import alert, plant

sys.path.append(str(ROOT / "bench"))
from disk_faults import faulty_disk  # noqa: E402


def trouble(sw: Any) -> str:
    return engines.status(sw)["trouble"] or ""


@pytest.mark.parametrize("lose", [os.remove, lambda path: os.truncate(path, 0)], ids=["deleted", "emptied"])
def test_lost_notes_are_not_taken_for_an_empty_watchlist(sw: Any, lose: Any) -> None:
    engine = engines.serve(sw)
    sw.run("watch", "add", "comet")
    notes = sw.dir / "notes.db"
    saved = notes.read_bytes()
    lose(notes)
    engines.wait_for(lambda: "notes.db is lost" in trouble(sw))
    notes.write_bytes(saved)
    engines.wait_for(lambda: not trouble(sw))
    engines.stop(engine)

    lose(notes)
    assert "notes.db is lost" in trouble(sw)
    for command in [["check"], ["watch", "list"], ["watch", "add", "thunder"], ["serve"], ["backup", "copy"]]:
        done = sw.run(*command, expect=1)
        assert "notes.db is lost" in done.stdout + done.stderr
    sw.run("learn", "--skip-damage", "-", stdin="A story.\n")
    sw.run("check")


def test_a_backup_that_was_cut_short_does_not_open(sw: Any) -> None:
    plant(sw, alert("comet"))
    copy, full = sw.cwd / "copy", sw.cwd / "full"
    full.touch()
    sw.run("backup", copy, expect=1, env=faulty_disk(copy, match="*", **{"while": full}))
    for command in [["status"], ["check"], ["serve"], ["alerts"], ["learn", "-"]]:
        assert "did not finish" in sw.run(*command, "--dir", copy, expect=1).stderr


def test_a_folder_that_was_there_keeps_its_mode_and_gets_private_files(sw: Any) -> None:
    sw.dir.mkdir()
    sw.dir.chmod(0o755)
    engines.serve(sw, "--http", 0)
    sw.run("send", "--flush", "-", stdin="A story.\n")
    assert sw.dir.stat().st_mode & 0o777 == 0o755
    assert [path.name for path in sw.dir.iterdir() if path.stat().st_mode & 0o077] == []


def test_a_read_only_folder_can_be_asked_checked_and_backed_up(sw: Any) -> None:
    sw.run("learn", corpus.write(sw.cwd / "news.jsonl", corpus.stories(60)))
    plant(sw, alert("comet"))
    for path in [*sw.dir.rglob("*"), sw.dir]:
        path.chmod(0o500 if path.is_dir() else 0o400)
    # Without this, root would write there all the same.
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    before = sorted(sw.dir.rglob("*"))
    for command in [["similar", "bank"], ["alerts"], ["status"], ["check"], ["backup", "copy"]]:
        done = subprocess.run([*as_user, sw.program, *command], cwd=sw.cwd, env=sw.env, capture_output=True)
        assert done.returncode == 0, done.stderr
    assert sorted(sw.dir.rglob("*")) == before
    assert sw.json("alerts", "--dir", "copy") == sw.json("alerts") != []


def test_a_journal_that_can_be_written_again_is_ready_before_any_producer_comes(sw: Any) -> None:
    full = sw.cwd / "full"
    engines.serve(sw, env=sw.env | faulty_disk(sw.dir, match=f"sync {sw.dir}/journal/*", **{"while": full}))
    full.touch()
    sw.run("send", "--timeout", 0.2, "-", stdin="A story.\n", expect=1)
    assert not engines.status(sw)["ready"]
    full.unlink()
    engines.wait_for(lambda: engines.status(sw)["ready"])
