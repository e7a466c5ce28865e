#!/usr/bin/env python3
"""Time, memory and quality of Sensewire and its peers, on the same text and cores.

Results accumulate in the work folder, so slow peers can be run apart. The tables and the plot show the latest
run of every name, and `--only` with no name just prints them.
"""

import statistics
import subprocess
from typing import Any

from contestants import CODERS, EMBEDDERS, Figures
from plotting import panels
from processes import CORES, built
from tables import print_table
from workspace import Workspace, open_workspace, workspace_parser

CONTESTANTS = EMBEDDERS | CODERS
LIMITS = "limits"
COMPARED = [  # The first is expected to be the faster.
    ("sensewire", "skip-gram"),
    ("sensewire", "cbow"),
    ("sensewire", "fasttext"),
    ("sensewire", "reference"),
    ("2-workers", "1-worker"),
    ("2-workers-pinned", "1-worker-pinned"),
    ("coder", "sklearn-omp"),
    ("dictionary", "sklearn-dictionary"),
]
PLOTTED = {
    "sensewire": "Sensewire",
    "skip-gram": "skip-gram",
    "cbow": "CBOW",
    "fasttext": "fastText",
    "reference": "SN + k-SVD",
}
COLUMNS = {
    "cores": ("Cores", ".0f"),
    "wall_s": ("Wall s", ",.1f"),
    "cpu_s": ("CPU s", ",.1f"),
    "peak_mib": ("Peak MiB", ",.0f"),
    "words": ("Words", ",.0f"),
    "similarity": ("Mean similarity", ".3f"),
    "analogies": ("Analogies", ".3f"),
    "residual": ("Squared residual", ".3f"),
}


def run(work: Workspace, names: list[str], repeats: int, cores: int) -> None:
    """Takes the names in turn, so that a slow spell of the machine falls on all alike."""
    runs: dict[str, list[Figures]] = {name: [] for name in names if name != LIMITS}
    for _ in range(repeats):
        for name, figures in runs.items():
            figures.append(CONTESTANTS[name].run(work, cores))
            work.keep("peers", name, figures)
    if LIMITS in names:
        work.keep("peers", LIMITS, subprocess.check_output([built(LIMITS), work.text, work.model], text=True))


def medians(results: dict[str, Any]) -> dict[str, Figures]:
    return {
        name: {"runs": len(runs)} | {key: statistics.median(run[key] for run in runs) for key in runs[0]}
        for name in CONTESTANTS
        if (runs := results.get(name))
    }


def print_figures(figures: dict[str, Figures]) -> None:
    if not figures:
        return
    columns = {key: column for key, column in COLUMNS.items() if key in next(iter(figures.values()))}
    print_table(
        ["", "Runs", *(title for title, _ in columns.values())],
        [
            [
                CONTESTANTS[name].label,
                row["runs"],
                *(format(row[key], ".3f" if row[key] < 1 else style) for key, (_, style) in columns.items()),
            ]
            for name, row in figures.items()
        ],
    )


def print_ratios(figures: dict[str, Figures]) -> None:
    """Wall times compare only on as many cores, except where the cores are what is compared."""
    rows = []
    for first, second in COMPARED:
        if first in figures and second in figures:
            ours, theirs = figures[first], figures[second]
            comparable = ours["cores"] == theirs["cores"] or first.endswith("pinned")
            wall, cpu = (f"{theirs[key] / ours[key]:.2f}×" for key in ("wall_s", "cpu_s"))
            rows.append([f"{first} against {second}", wall if comparable else "", cpu])
    if rows:
        print_table(["Times faster", "By wall time", "By CPU time"], rows)


def plot(work: Workspace, figures: dict[str, Figures]) -> None:
    shown = {label: figures[name] for name, label in PLOTTED.items() if name in figures}
    if len(shown) < 2:
        return
    with panels(work.folder / "peers.svg", 2) as row:
        for axes, score in zip(row, ("similarity", "analogies")):
            for label, point in shown.items():
                place = point["cpu_s"], point[score]
                axes.plot(*place, "o", color="C0" if label == "Sensewire" else "grey")
                axes.annotate(label, place, (0, 6), textcoords="offset points", ha="center")
            axes.set(title=COLUMNS[score][0], xlabel="CPU seconds", xscale="log", xlim=(10, 3000))
            axes.margins(y=0.15)
            axes.set_xticks(ticks := [10, 30, 100, 300, 1000, 3000], ticks)


def main() -> None:
    names, cores = [*CONTESTANTS, LIMITS], len(CORES)
    parser = workspace_parser(__doc__)
    parser.add_argument(
        "--only", nargs="*", choices=names, default=names, metavar="NAME", help=", ".join(names)
    )
    parser.add_argument("--repeats", type=int, default=1, help="runs of each, for medians (default: 1)")
    parser.add_argument(
        "--cores", type=int, choices=range(1, cores + 1), default=cores, metavar="N", help="(default: all)"
    )
    options = parser.parse_args()
    work = open_workspace(options)
    run(work, options.only, options.repeats, options.cores)

    results = work.results("peers")
    figures = medians(results)
    for group in (EMBEDDERS, CODERS):
        print_figures({name: figures[name] for name in group if name in figures})
    print_ratios(figures)
    print(results.get(LIMITS, ""))
    plot(work, figures)


if __name__ == "__main__":
    main()
