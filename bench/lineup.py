#!/usr/bin/env python3
"""The police line-up at 20 and 50 candidates, for 1 to 6 guesses, as tables and a plot."""

from pathlib import Path

from judged import judging_parser, models_of
from plotting import panels
from processes import Json, lines
from tables import print_table

SIZES = (20, 50)
JUDGES = {"model": "Sensewire", "paper_rule": "the paper's rule", "vector_alone": "the vector alone"}


def print_curves(results: dict[int, Json]) -> None:
    rows = []
    for size, result in results.items():
        for field, title in JUDGES.items():
            points = [f"{p['precision']:.3f} / {p['recall']:.3f}" for p in result[field]["by_guesses"]]
            rows.append([size, title, *points, f"{result[field]['recall_pooled']:.3f}"])
    print_table(["candidates", "precision / recall", "1 guess", *range(2, 7), "pooled recall at 4"], rows)


def plot_curves(results: dict[int, Json], path: Path) -> None:
    with panels(path, len(results)) as axes:
        for axis, (size, result) in zip(axes, results.items()):
            for field, title in JUDGES.items():
                curve = result[field]["by_guesses"]
                axis.plot([p["recall"] for p in curve], [p["precision"] for p in curve], ".-", label=title)
            for point in result["model"]["by_guesses"]:
                place = point["recall"], point["precision"]
                axis.annotate(point["guesses"], place, xytext=(4, 4), textcoords="offset points")
            axis.set(title=f"{size} candidates, 1 to 6 guesses", xlabel="recall", ylabel="precision")
        axes[0].legend()


def main() -> None:
    options = judging_parser(__doc__).parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    testbed = options.data / "eval/lineup_wordnet.tsv"
    for name, folder in models_of(options).items():
        results = {size: lines("lineup", testbed, "--candidates", size, "--dir", folder)[0] for size in SIZES}
        first = results[SIZES[0]]
        print(f"{name}: {first['words']} words, and {first['unknown_words']} that it does not know.\n")
        print_curves(results)
        plot_curves(results, options.work / f"lineup-{name.lower()}.svg")


if __name__ == "__main__":
    main()
