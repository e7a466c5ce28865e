"""The plots of docs/drift-method.md."""

import statistics
from pathlib import Path
from typing import Optional

import matplotlib
from matplotlib.figure import Figure
from stream import Record

Known = tuple[str, Optional[int]]  # A word, and the delay of its alert if it had one.
STORY_BANDS = [(20, 29), (30, 59), (60, 10**6)]

matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 9})


def delays(path: Path, methods: dict[str, list[Known]]) -> None:
    figure = Figure(figsize=(8, 3.2), layout="constrained")
    axes = figure.subplots()
    for (name, shifts), marker in zip(methods.items(), "ox"):
        found = [(place, delay) for place, (_, delay) in enumerate(shifts) if delay is not None]
        axes.scatter(
            [x for x, _ in found], [y for _, y in found], marker=marker, label=f"{name}: {len(found)}"
        )
        axes.set_xticks(range(len(shifts)), [word for word, _ in shifts], rotation=60, ha="right")
    axes.set(ylabel="days from mid-onset to alert", xlim=(-1, None))
    axes.grid(alpha=0.3)
    figure.legend(loc="upper right", ncols=2)
    axes.set_title("Known shifts found", loc="left")
    figure.savefig(path, metadata={"Date": None})


def recall(path: Path, plants: list[Record]) -> None:
    figure = Figure(figsize=(8, 3), layout="constrained")
    by_share, by_stories = figure.subplots(1, 2, sharey=True)
    for name, topical in (("topical donor", True), ("general donor", False)):
        kind = [p for p in plants if p["topical"] == topical]
        shares = sorted({p["share"] for p in kind})
        found = [statistics.mean(p["found"] for p in kind if p["share"] == share) for share in shares]
        by_share.plot(shares, found, marker="o", label=name)
        bands = [
            [p["found"] for p in kind if p["share"] >= 0.3 and a <= p["stories"] <= b] for a, b in STORY_BANDS
        ]
        by_stories.plot(["20-29", "30-59", "60 or more"], list(map(statistics.mean, bands)), marker="o")
    by_share.set(xlabel="planted share of the word's stories", ylabel="recall within 61 days", ylim=(0, 1.02))
    by_stories.set(xlabel="planted stories in 61 days (shares of 0.3 or more)")
    for axes in (by_share, by_stories):
        axes.grid(alpha=0.3)
    by_share.legend()
    figure.savefig(path, metadata={"Date": None})
