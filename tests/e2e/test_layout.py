"""The tree keeps the shape that docs/architecture.md gives it, and the docs' links lead somewhere."""

import re
from pathlib import Path

from conftest import ROOT

LAYERS = re.findall(r"^\| `([a-z]+)` \|", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)


def test_includes_point_one_way():
    assert sorted(LAYERS) == sorted(folder.name for folder in (ROOT / "src").iterdir())
    upward = [
        f"{path.relative_to(ROOT)} includes {folder}/"
        for rank, layer in enumerate(LAYERS)
        for path in (ROOT / "src" / layer).rglob("*.[ch]")
        for folder in re.findall(r'#include "([a-z]+)/', path.read_text())
        if folder in LAYERS[rank + 1 :]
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
