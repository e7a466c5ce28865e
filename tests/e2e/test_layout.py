"""The tree keeps the shape that docs/architecture.md gives it, and the docs' links lead somewhere."""

import re
from collections import Counter
from pathlib import Path

from conftest import ROOT

FOLDERS = (ROOT / "docs/architecture.md").read_text().split("## Folders")[1].split("##")[0]
LAYERS = re.findall(r"^\| `([a-z/]+)` \|", FOLDERS, re.MULTILINE)


SOURCES = [str(path.relative_to(ROOT / "src")) for path in (ROOT / "src").rglob("*.[ch]")]


def rank_of(source):
    (rank,) = (rank for rank, layer in enumerate(LAYERS) if source.startswith(f"{layer}/"))
    return rank


def test_no_two_modules_share_a_name():
    modules = {source[:-2] for source in SOURCES}
    assert [name for name, count in Counter(Path(m).name for m in modules).items() if count > 1] == []


def test_includes_point_one_way():
    assert {rank_of(source) for source in SOURCES} == set(range(len(LAYERS)))
    upward = [
        f"{source} includes {header}"
        for source in SOURCES
        for header in re.findall(r'#include "(.+)"', (ROOT / "src" / source).read_text())
        if header in SOURCES and rank_of(header) > rank_of(source)
    ]
    assert upward == []


def prose(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_in_the_docs_lead_to_files_and_headings():
    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("bench/**/*.md")]:
        for link in re.findall(r"\]\(([^):]+)\)", prose(page)):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []
