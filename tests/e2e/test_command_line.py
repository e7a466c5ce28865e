"""Options, variables and the settings file; help, the manual and completion."""

import re
import shlex
import subprocess

import pytest
from conftest import ROOT

STORY = '{"text": "The bank cut its rate."}'


@pytest.fixture(scope="module")
def verbs(shared_sw):
    names = re.findall(r"^  (\w+)  ", shared_sw.run("--help").stdout, re.M)
    assert sorted(names) == sorted(path.stem[5:] for path in (ROOT / "src").rglob("verb_*.c"))
    return names


def folder_chosen(sw, *words, **env):
    """Which --dir a verb settles on, from its complaint that the folder has no model."""
    return re.search(r"\S*chosen-\S*\w", sw.run("senses", "bank", *words, env=env, expect=1).stderr)[0]


def test_every_verb_has_an_example_that_parses(sw, verbs):
    for verb in verbs:
        example = sw.run(verb, "--help").stdout.split("\nExample:\n")[1]
        calls = re.findall(rf"sensewire {verb}\b([^|>)\n]*)", example)
        assert calls, verb
        for call in calls:
            sw.run(verb, *shlex.split(call), "--help")


def test_help_the_manual_page_and_completion_begin_with_the_same_five_verbs(sw, verbs):
    first_group = sw.run("--help").stdout.split("\n\n")[2]
    assert re.findall(r"^  (\w+)", first_group, re.M) == ["learn", "search", "senses", "serve", "trends"]
    man, bash, zsh = (sw.run("manual", "--format", form).stdout for form in ("man", "bash", "zsh"))
    assert re.findall(r"^\.SS ([a-z]+)", man, re.M) == verbs
    assert f"words='{' '.join(verbs)} " in bash
    assert re.findall(r"^ +'([a-z]+):", zsh, re.M) == verbs


def test_the_version_is_the_same_everywhere(sw):
    name, version = sw.run("--version").stdout.split()
    assert name == "sensewire"
    for path in ("clients/python/pyproject.toml", "deploy/compose.yaml", "deploy/kustomization.yaml"):
        assert version in (ROOT / path).read_text(), path
    for path in ("deploy/Dockerfile", "docs/deploy.md"):
        assert f"-t sensewire:{version} " in (ROOT / path).read_text(), path
    for path in ("clients/c/CMakeLists.txt", "docs/c-library.md"):
        assert f"find_package(sensewire {version.rsplit('.', 1)[0]} " in (ROOT / path).read_text(), path
    assert re.findall(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text(), re.M)[0] == version


def test_the_reference_is_current(sw):
    current = (ROOT / "docs" / "command-line.md").read_text() == sw.run("manual").stdout
    assert current, "run `cmake --build build --target docs`"


@pytest.mark.parametrize(
    "words, complaint",
    [
        (["lern"], 'no verb "lern"'),
        (["status", "--js"], "no option --js"),
        (["status", "--dir"], "--dir needs a value"),
        (["status", "--dir="], "--dir needs a value"),
        (["senses"], "needs WORD"),
        (["senses", "fiscal", "cliff"], "quotes around a phrase"),
        (["learn", "-", "--workers", "2x"], "whole number from 1"),
        (["learn", "-", "--workers", "1.5"], "whole number from 1"),
        (["learn", "-", "--half-life", "nan"], "a number from"),
        (["learn", "-", "--memory", "512"], "a size from"),
        (["learn", "-", "--period", "wee"], "day|week|month"),
        (["send", "-", "--topic", "en"], "need --nats"),
        (["poll", "--feeds", "list"], "--nats or --connect"),
    ],
)
def test_wrong_usage_is_named(sw, words, complaint):
    done = sw.run(*words, expect=2)
    assert complaint in done.stderr and not done.stdout


def test_sizes_and_choices_reach_the_engine_from_every_source(sw):
    (sw.cwd / "settings").write_text("memory = 0.25GiB\nPeriod = Month\n")
    sw.run(
        "learn", "--seed=7", "--config", "settings", "--", "-", stdin=STORY, env={"SENSEWIRE_HALF_LIFE": "30"}
    )
    (status,) = sw.json("status")
    assert (status["memory_budget_bytes"], status["period"]) == (256 << 20, "month")
    assert (status["seed"], status["half_life_days"]) == (7, 30)


def test_a_flag_beats_a_variable_which_beats_the_file(sw):
    (sw.cwd / "settings").write_text("dir = chosen-file\nfull_text = yes\n")
    assert folder_chosen(sw, SENSEWIRE_CONFIG="settings", SENSEWIRE_DIR="") == "chosen-file"
    assert folder_chosen(sw, "--config", "settings", SENSEWIRE_DIR="chosen-variable") == "chosen-variable"
    assert folder_chosen(sw, "--dir", "chosen-flag", SENSEWIRE_DIR="chosen-variable") == "chosen-flag"
    assert (
        "SENSEWIRE_MEMORY: --memory" in sw.run("learn", "-", env={"SENSEWIRE_MEMORY": "x"}, expect=2).stderr
    )


@pytest.mark.parametrize(
    "saved, folder",
    [
        ("dir = chosen-é\r\n".encode("utf-8-sig"), "chosen-é"),
        ("# Saved by Notepad\r\n\r\nDIR=chosen-é".encode("utf-16"), "chosen-é"),
        (b"# Old line ends\rdir\t=\tchosen-a\r", "chosen-a"),
        (b"dir = chosen-a#b  # A remark\n", "chosen-a#b"),
        (b"dir = 'chosen-a=b' # A remark\n", "chosen-a=b"),
        (b"dir = ~/chosen-a\n", "home/chosen-a"),
    ],
)
def test_a_settings_file_is_read_as_people_save_it(sw, saved, folder):
    (sw.cwd / "settings").write_bytes(saved)
    assert folder_chosen(sw, "--config", "settings", HOME="home") == folder


@pytest.mark.parametrize(
    "line, complaint",
    [
        (b"memroy = 1G", 'there is no setting "memroy"'),
        (b"memory: 1G", "expected NAME = VALUE"),
        (b"memory = # none", "--memory is"),
        (b'dir = "open', "the quotes"),
        (b"dir = caf\xe9", "this is not text in UTF-8"),
        (b"config = other", '"config" cannot be set'),
        pytest.param(b"dir = " + b"a" * 20000, "the line is past the limit", id="long"),
    ],
)
def test_a_bad_setting_is_named_with_its_line(sw, line, complaint):
    (sw.cwd / "settings").write_bytes(b"# First\n" + line)
    assert f"settings:2: {complaint}" in sw.run("learn", "-", "--config", "settings", expect=2).stderr
    assert not sw.dir.exists()


@pytest.mark.parametrize(
    "typed, offered",
    [
        ("sensewire sub", "subscribe"),
        ("sensewire learn --half", "--half-life"),
        ("sensewire learn --period w", "week"),
        ("sensewire learn --period = m", "month"),
        ("sensewire learn new", "paths"),
        ("sensewire serve --dir new", "paths"),
        ("sensewire learn --seed 1", ""),
    ],
)
def test_bash_completes(sw, typed, offered):
    script = sw.run("manual", "--format", "bash").stdout + (
        'compopt() { echo paths; }; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1));'
        '_sensewire sensewire "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}"'
    )
    assert subprocess.check_output(["bash", "-c", script, "-", *typed.split()], text=True).strip() == offered
