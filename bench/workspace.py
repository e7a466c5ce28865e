"""The folder in which the benchmarks keep what is slow to make, so that each thing is made once."""

import argparse
import hashlib
import json
import shutil
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import processes
from corpora import copy_plain, corpus_path
from snapshots import frequent_words, read_snapshot


def make_once(path: Path, make: Callable[[Path], object]) -> Path:
    """What an interrupted run left half made is never taken for the whole."""
    if not path.exists():
        part = path.with_name(f"part-{path.name}")
        make(part)
        part.rename(path)
    return path


@dataclass
class Workspace:
    data: Path
    corpus: Path
    folder: Path

    @cached_property
    def text(self) -> Path:
        """The corpus, decompressed."""
        if self.corpus.suffix != ".xz":
            return self.corpus
        return make_once(self.folder / "text.jsonl", lambda path: copy_plain(self.corpus, path))

    @cached_property
    def tokens(self) -> Path:
        """One document a line, cut into words by Sensewire's tokenizer."""

        def tokenise(path: Path) -> None:
            with path.open("w", encoding="utf-8") as out:
                for document in processes.stream("parse", "--tokens", self.text):
                    print(" ".join(document["tokens"]), file=out)

        return make_once(self.folder / "tokens.txt", tokenise)

    @cached_property
    def counts(self) -> dict[str, int]:
        """Of every word, most frequent first."""

        def count(path: Path) -> None:
            counts: Counter[str] = Counter()
            with self.tokens.open(encoding="utf-8") as lines:
                for line in lines:
                    counts.update(line.split())
            path.write_text(json.dumps(dict(counts.most_common())))

        return dict(json.loads(make_once(self.folder / "counts.json", count).read_text()))

    @cached_property
    def model(self) -> Path:
        """A data folder learned from the corpus with default settings."""
        return self.learned("model", self.text)

    def learned(self, name: str, text: Path) -> Path:
        """It is learned again if the program has changed. A link to a data folder is taken as it is."""
        folder, build = self.folder / name, hashlib.sha256(processes.PROGRAM.read_bytes()).hexdigest()
        if not folder.is_symlink() and self.results("builds").get(name) != build:
            shutil.rmtree(folder, ignore_errors=True)
            processes.run("learn", "--dir", folder, text)
            self.keep("builds", name, build)
        return folder

    @cached_property
    def min_count(self) -> int:
        """The cut that gives a peer a vocabulary of about as many words as the model's."""
        return list(self.counts.values())[len(frequent_words(read_snapshot(self.model))) - 1]

    @property
    def reference(self) -> Path:
        """Where peers.py leaves the batch pipeline's model."""
        return self.folder / "reference.npz"

    def results(self, name: str) -> dict[str, Any]:
        path = self.folder / f"{name}.json"
        return dict(json.loads(path.read_text())) if path.exists() else {}

    def keep(self, name: str, key: str, result: object) -> None:
        (self.folder / f"{name}.json").write_text(json.dumps({**self.results(name), key: result}, indent=1))


def workspace_parser(description: str, corpus: str = "wikipedia") -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder that holds corpora/ and eval/")
    parser.add_argument("--corpus", type=Path, help=f"JSON Lines (default: DATA/corpora/{corpus}.jsonl.xz)")
    parser.add_argument(
        "--work",
        type=Path,
        default=processes.PROGRAM.parent / "work",
        help="keeps models, results and plots, in a folder for each corpus (default: %(default)s)",
    )
    parser.set_defaults(default_corpus=corpus)
    return parser


def open_workspace(options: argparse.Namespace) -> Workspace:
    corpus = options.corpus or corpus_path(options.data, options.default_corpus)
    if not corpus.is_file():
        raise SystemExit(f"{corpus}: no such file")
    folder = options.work / corpus.name.split(".")[0]
    folder.mkdir(parents=True, exist_ok=True)
    return Workspace(options.data, corpus, folder)
