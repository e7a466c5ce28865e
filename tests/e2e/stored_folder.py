#!/usr/bin/env python3
"""Writes tests/fixtures/folders/VERSION.tar.xz, a small data folder that every later release must open.

Run it once for each release that changes a stored format. Never replace the folder of an earlier release.
"""

import json
import random
import tarfile
import tempfile
from pathlib import Path

import corpus
from conftest import ROOT, Sensewire

FOLDERS = ROOT / "tests" / "fixtures" / "folders"


def anonymous(member):
    member.uid = member.gid = member.mtime = 0
    member.uname = member.gname = ""
    return member


def main():
    with tempfile.TemporaryDirectory() as scratch:
        sw = Sensewire(Path(scratch))
        rng = random.Random(1)
        words = corpus.TOPICS["river"][:8]  # Few, since vectors do not compress.
        stories = [
            {**story, "title": "", "text": " ".join(rng.choices(words, k=30))}
            for story in corpus.stories(12, weeks=3)
        ]
        sw.run("learn", "--memory", "128M", corpus.write(sw.cwd / "first.jsonl", stories[:2]))
        sw.run("watch", "add", "bank")
        facts = sw.json("learn", corpus.write(sw.cwd / "stories.jsonl", stories))[0]
        facts["vectors"] = sw.run("export", "--format", "word2vec").stdout.split("\n")[:2]
        (sw.cwd / "facts.json").write_text(json.dumps(facts))
        FOLDERS.mkdir(exist_ok=True)
        with tarfile.open(FOLDERS / f"{sw.run('--version').stdout.split()[1]}.tar.xz", "w:xz") as archive:
            for name in (sw.dir.name, "stories.jsonl", "facts.json"):
                archive.add(sw.cwd / name, name, filter=anonymous)


if __name__ == "__main__":
    main()
