"""Installed copies, used from outside the checkout."""

import ctypes
import json
import os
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


def test_the_debian_package_names_its_needs_and_does_the_main_job(prefix, tmp_path):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path, cwd=tmp_path)
    (package,) = tmp_path.glob("sensewire_*.deb")
    depends = run("dpkg-deb", "--field", package, "Depends", cwd=tmp_path)
    for needed in ("libzmq5", "libopenblas", "libicu", "libnats", "libexttextcat-data", "ca-certificates"):
        assert needed in depends
    assert "-dev" not in depends
    run("dpkg-deb", "--extract", package, "root", cwd=tmp_path)
    program = tmp_path / "root/usr/bin/sensewire"
    run(program, "learn", corpus.write(tmp_path / "news.jsonl", corpus.stories()), cwd=tmp_path)
    senses = json.loads(run(program, "senses", "bank", "--json", cwd=tmp_path))["senses"]
    assert {corpus.topic_of(sense["words"]) for sense in senses} == {"money", "river"}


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
    script = f"import sensewire; print(sensewire.Client({str(served.dir)!r}).snapshot().documents)"
    assert (
        int(run(sys.executable, "-c", script, cwd=tmp_path, PYTHONPATH="site")) == status(served)["documents"]
    )
