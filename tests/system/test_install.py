"""Installed copies, used from outside the checkout."""

import ctypes
import json
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import corpus
import pytest
from conftest import PROGRAM, ROOT
from engines import eventful_stories, serve, status

BUILD = Path(PROGRAM).parent


def run(*words, cwd, stdin="", **env):
    done = subprocess.run(
        [str(word) for word in words],
        cwd=cwd,
        input=stdin,
        env={**os.environ, **env},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Moved after it is installed."""
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--build", BUILD, "--target", "installable", cwd=folder)
    run("cmake", "--install", BUILD, "--prefix", folder / "first", cwd=folder)
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def served(shared_sw):
    serve(shared_sw)
    shared_sw.run("send", "--flush", corpus.write(shared_sw.cwd / "news.jsonl", eventful_stories()))
    return shared_sw


@pytest.fixture(scope="module")
def package(prefix, tmp_path_factory):
    """Unpacked beside itself, in `root`."""
    folder = tmp_path_factory.mktemp("package")
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder, cwd=folder)
    (built,) = folder.glob("sensewire_*.deb")
    run("dpkg-deb", "--extract", built, "root", cwd=folder)
    return built


def test_the_debian_package_names_its_needs_and_has_the_manual(package):
    version, depends = (run("dpkg-deb", "-f", package, name, cwd="/") for name in ("Version", "Depends"))
    assert run(PROGRAM, "--version", cwd="/") == f"sensewire {version}"
    linked = ["libzmq5", "libopenblas", "libicu", "libnats", "libzstd", "libbrotli"]
    for needed in (*linked, "libexttextcat-data", "ca-certificates"):
        assert needed in depends
    assert "-dev" not in depends
    for path in (
        "docs/tutorial.md",
        "CHANGELOG.md",
        "deploy/feeds.txt",
        "copyright-word-list",
        "copyright-wordnet",
    ):
        assert (package.parent / "root/usr/share/doc/sensewire" / path).is_file(), path


def test_the_packaged_program_learns_counts_corrects_and_forgets(package, tmp_path):
    def ask(*words, stdin=""):
        output = run(package.parent / "root/usr/bin/sensewire", *words, "--json", cwd=tmp_path, stdin=stdin)
        return [json.loads(line) for line in output.splitlines()]

    stories, term = eventful_stories(), "glass ledger"
    coined = [story for story in stories if term in story["text"]]
    ask("learn", corpus.write(tmp_path / "news.jsonl", stories))
    senses = {corpus.topic_of(sense["words"]): sense["id"] for sense in ask("senses", "bank")[0]["senses"]}
    assert set(senses) == {"money", "river"}
    assert term in [trend["term"] for trend in ask("trends", "--since", 2020)]
    assert ask("events", "--kind", "alert", "--word", term)

    uses = ask("search", term, "--all")
    assert [use["url"] for use in uses] == [story["url"] for story in coined]
    assert ask("story", uses[0]["story"])[0]["text"] == coined[0]["text"]
    assert sum(row["uses"] for row in ask("frequency", term)) == len(coined)
    assert ask("collocates", term, "--left", 1, "--right", 0)[0]["word"] in ("the", "called")
    ask("group", "one", "Post"), ask("group", "other", "Herald")
    (compared,) = ask("compare", term, "--groups", "one,other")
    assert compared["before"]["uses"] == sum(story["source"] == "Post" for story in coined)

    rng = random.Random(1)
    lesson = "\n".join(corpus.sentence(rng, "law", "crane") for _ in range(6))
    assert ask("teach", "crane", "bench", stdin=lesson)[0]["taught"]
    assert ask("merge", senses["river"], senses["money"])[0]["merged"] == [senses["river"]]
    ask("forget", "--since", "2020-02", "--yes"), ask("rebuild")
    assert sum(row["stories"] for row in ask("sources")) == sum(s["time"] < "2020-02" for s in stories)


def test_the_library_exports_the_header_and_nothing_else(prefix):
    (library,) = prefix.rglob("libsensewire.so")
    exported = run("nm", "--dynamic", "--defined-only", "--just-symbols", library, cwd=prefix).split()
    header = prefix / "include/sensewire/sensewire.h"
    assert set(exported) == set(re.findall(r"(sensewire_\w+)\(", header.read_text()))


def test_the_c_example_builds_both_ways_and_runs(prefix, served, tmp_path):
    source = shutil.copytree(ROOT / "clients" / "c", tmp_path / "source")
    (library,) = prefix.rglob("libsensewire.so")
    flags = run("pkg-config", "--cflags", "--libs", library.parent / "pkgconfig/sensewire.pc", cwd=tmp_path)
    run("cc", source / "example.c", "-o", "plain", *flags.split(), cwd=tmp_path)
    run("cmake", "-S", source, "-B", "built", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    run("cmake", "--build", "built", cwd=tmp_path)

    word = served.json("alerts")[0]["words"][0]
    for program, story in zip(("./plain", "built/example"), corpus.stories(2, seed=9)):
        before = status(served)["documents"]
        output = run(
            program, served.dir, word, stdin=story["text"], cwd=tmp_path, LD_LIBRARY_PATH=library.parent
        )
        *events, senses = map(json.loads, output.splitlines())
        assert status(served)["documents"] == before + 1
        assert "alert" in [event["kind"] for event in events]
        assert [senses] == served.json("senses", word)


def test_the_library_asks_an_engine_and_hears_of_its_snapshot(prefix, served):
    library = ctypes.CDLL(str(*prefix.rglob("libsensewire.so")))
    address = (ctypes.c_char_p * 5)(bytes(served.dir))  # Its other fields are zero.
    subscriber, answer, update = ctypes.c_void_p(), ctypes.c_char_p(), (ctypes.c_uint64 * 4)()
    assert library.sensewire_subscriber_new(address, None, ctypes.byref(subscriber), None) == 0
    params = b'{"word": "bank"}'
    assert library.sensewire_subscriber_query(subscriber, b"senses", params, ctypes.byref(answer), None) == 0
    assert [json.loads(answer.value)] == served.json("senses", "bank")
    assert library.sensewire_subscriber_next(subscriber, ctypes.c_double(0), update, None) == 0
    assert update[3] == status(served)["snapshot"]
    library.sensewire_subscriber_free(subscriber)


def test_the_manual_page_is_well_formed(prefix):
    page = prefix / "share/man/man1/sensewire.1.gz"
    assert run("mandoc", "-T", "lint", "-W", "error", page, cwd=prefix) == ""
    text = re.sub(r".\x08", "", run("mandoc", "-T", "ascii", page, cwd=prefix))
    assert "--half-life DAYS" in text and "SENSEWIRE_HALF_LIFE" in text


def test_zsh_completes_at_a_prompt(prefix):
    script = f"""
        zmodload zsh/zpty
        zpty shell zsh -f
        zpty -w shell 'fpath=({prefix}/share/zsh/site-functions $fpath); autoload compinit; compinit -uD'
        zpty -w shell 'sensewire() {{ print -r -- "RAN" "$*" "END" }}'
        zpty -w shell $'sensewire lea\\t--peri\\tmo\\t'
        zpty -r shell output '*RAN * END*'
        print -r -- $output
    """
    assert "RAN learn --period=month END" in run("timeout", 60, "zsh", "-fc", script, cwd=prefix)


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_python_client_installs(served, tmp_path, origin):
    source = shutil.copytree(ROOT / "clients" / "python", tmp_path / "repository" / "clients" / "python")
    if origin == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, source, cwd=tmp_path)
        (package,) = tmp_path.glob("sensewire-*.whl")
    else:
        git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
        for command in (["init"], ["add", "."], ["commit", "-m", "Test"]):
            run(*git, *command, cwd=tmp_path / "repository")
        package = f"git+file://{tmp_path}/repository#subdirectory=clients/python"
    options = ["--no-index", "--no-deps", "--no-build-isolation", "--no-compile", "--target", "site"]
    run(sys.executable, "-m", "pip", "install", *options, package, cwd=tmp_path)
    assert (tmp_path / "site/sensewire/py.typed").exists()
    script = f"""
import json, sensewire
with sensewire.Client({str(served.dir)!r}) as engine:
    tables = [call("bank") for call in (engine.search, engine.frequency, engine.collocates)]
    print(json.dumps([engine.snapshot().documents, engine.trends(since=2020), *tables]))
"""
    assert json.loads(run(sys.executable, "-c", script, cwd=tmp_path, PYTHONPATH="site")) == [
        status(served)["documents"],
        served.json("trends", "--since", 2020),
        *(served.json(verb, "bank") for verb in ("search", "frequency", "collocates")),
    ]
