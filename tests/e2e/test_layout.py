"""The tree keeps the shape that docs/architecture.md gives it, and the docs' links lead somewhere."""

import re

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


def test_links_in_the_docs_lead_to_files():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("bench/*.md")]
    broken = [
        f"{page.name}: {target}"
        for page in pages
        for target in re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text())
        if not (page.parent / target).exists()
    ]
    assert broken == []
