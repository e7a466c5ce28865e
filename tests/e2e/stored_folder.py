#!/usr/bin/env python3
"""Writes small data folders to tests/fixtures/folders, which every later release must open.

Run it once for each release that changes a stored format. Never replace the folders of an earlier release.
"""

import json
import random
import tarfile
import tempfile
from pathlib import Path

import corpus
from conftest import ROOT, Sensewire
from engines import serve

FOLDERS = ROOT / "tests" / "fixtures" / "folders"


def anonymous(member):
    member.uid = member.gid = member.mtime = 0
    member.uname = member.gname = ""
    return member


def stories_of(count, weeks):
    """Two topics of few words, since vectors do not compress. "bank" takes up the second half-way."""
    rng = random.Random(1)
    stories = corpus.stories(count, weeks=weeks)
    for n, story in enumerate(stories):
        topic = ["money", "river"][n % 2]
        words = corpus.TOPICS[topic][:20] + ["bank"] * (topic == "money" or 2 * n > count)
        story.update(title="", text=" ".join(rng.choices(words, k=40)))
    return stories


def plain(sw):
    stories = stories_of(12, weeks=3)
    sw.run("learn", "--memory", "128M", corpus.write(sw.cwd / "first.jsonl", stories[:2]))
    sw.run("watch", "add", "bank")
    return sw.json("learn", corpus.write(sw.cwd / "stories.jsonl", stories))[0]


def killed(sw):
    """With events and notes, and a journal that was acknowledged and not learned."""
    stories = stories_of(900, weeks=60)
    stories += [{**stories[0], "source": "Wire"}]
    sw.run("learn", "--memory", "128M", corpus.write(sw.cwd / "first.jsonl", stories[:2]))
    sw.run("watch", "add", "bank")
    sw.run("learn", corpus.write(sw.cwd / "first.jsonl", stories[:850] + stories[900:]))
    sw.run("mute", "source", "Herald")
    sense = sw.json("senses", "bank")[0]["senses"][0]["id"]
    sw.run("name", sense, "The lender")
    facts = {"documents": 900, "duplicates": 3, "named": sense}
    engine = serve(sw)
    facts["events"] = [e for e in sw.json("subscribe", "--from", 1, "--once") if e["kind"] != "snapshot"]
    sw.run("send", corpus.write(sw.cwd / "last.jsonl", stories[850:900]))
    engine.kill()
    engine.wait()
    (sw.dir / "engine.sock").unlink()
    corpus.write(sw.cwd / "stories.jsonl", stories)
    return facts


def thinned(sw):
    stories = [{**story, "url": story["url"] + "#" * 8000} for story in stories_of(2600, weeks=12)]
    sw.run("learn", "--memory", "128M", "--disk", "16M", corpus.write(sw.cwd / "first.jsonl", stories[:2]))
    sw.run("watch", "add", "bank")
    return sw.json("learn", corpus.write(sw.cwd / "stories.jsonl", stories))[0]


def main():
    for suffix, make in {"": plain, "-killed": killed, "-thinned": thinned}.items():
        with tempfile.TemporaryDirectory() as scratch:
            sw = Sensewire(Path(scratch))
            path = FOLDERS / f"{sw.run('--version').stdout.split()[1]}{suffix}.tar.xz"
            if path.exists():
                continue
            (sw.cwd / "facts.json").write_text(json.dumps(make(sw)))
            with tarfile.open(path, "w:xz") as archive:
                for name in (sw.dir.name, "stories.jsonl", "facts.json"):
                    archive.add(sw.cwd / name, name, filter=anonymous)


if __name__ == "__main__":
    main()
