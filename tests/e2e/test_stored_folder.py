"""Folders that earlier releases wrote. stored_folder.py makes them."""

import json
import shutil
import tarfile

import pytest
from engines import status
from stored_folder import FOLDERS


def unpack(sw, name):
    with tarfile.open(FOLDERS / f"{name}.tar.xz") as archive:
        archive.extractall(sw.cwd)
    return json.loads((sw.cwd / "facts.json").read_text())


def uses_in_file(sw, word):
    lines = (sw.cwd / "stories.jsonl").read_text().splitlines()
    return sum(json.loads(line)["text"].split().count(word) for line in lines)


def uses_found(sw, word):
    return sw.json("frequency", word, "--period", "all")[0]["uses"]


@pytest.mark.parametrize("name", sorted(path.name.removesuffix(".tar.xz") for path in FOLDERS.iterdir()))
def test_the_folder_of_each_release_opens_whole_and_goes_on(sw, name):
    facts = unpack(sw, name)
    opened = sw.run("watch", "list")
    assert "bank" in opened.stdout
    if name.endswith("-killed") and "upgrading" not in opened.stderr:
        sw.run("learn", "-")  # No new text: only an upgrade or an engine learns the journal.
    assert [status(sw)[key] for key in ("documents", "duplicates")] == [
        facts["documents"],
        facts["duplicates"],
    ]
    assert sw.run("check").stderr == ""
    assert sw.json("similar", "stream")

    assert sw.json("learn", "--disk", 0, "stories.jsonl")[0]["documents"] == facts["documents"]
    assert uses_found(sw, "stream") == uses_in_file(sw, "stream")
    assert sw.json("learn", "-", stdin="A new story.\n")[0]["documents"] == facts["documents"] + 1


def test_an_upgrade_keeps_events_and_notes_and_learns_the_journal(sw):
    facts = unpack(sw, "0.1.0-killed")
    assert "upgrading" in sw.run("status").stderr
    assert uses_found(sw, "bank") == uses_in_file(sw, "bank")
    stored = sw.json("events", "--limit", len(facts["events"]))
    assert facts["events"]
    assert all(old.items() <= new.items() for old, new in zip(facts["events"], stored, strict=True))
    assert sw.json("mute")[0]["value"] == "Herald"
    assert "The lender" in [sense["name"] for sense in sw.json("senses", facts["named"])[0]["senses"]]
    for id in {id for event in facts["events"] for id in event["senses"]}:
        assert sw.json("senses", id)[0]["asked"]
    assert status(sw)["disk_budget_bytes"] == 0


def test_an_upgrade_keeps_the_stories_of_a_folder_that_has_lost_its_checkpoints_and_journal(sw):
    facts = unpack(sw, "0.1.0")
    for part in ("checkpoints", "journal"):
        shutil.rmtree(sw.dir / part)
    assert sw.json("learn", "--skip-damage", "-")[0]["documents"] == facts["documents"]


def test_an_upgrade_counts_what_was_thinned_and_keeps_the_limit(sw):
    facts = unpack(sw, "0.1.0-thinned")
    found = status(sw)
    assert found["stories_thinned"] == facts["stories_thinned"] > 0
    assert found["disk_budget_bytes"] == 16 << 20
