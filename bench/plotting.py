"""One look for every plot. An SVG keeps its text as text, so it stays small."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "sensewire",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}


@contextmanager
def panels(path: Path, count: int) -> Iterator[Any]:
    """Gives a row of axes, and saves them at the end."""
    import matplotlib.pyplot as plt  # Slow to import, and many runs draw nothing.

    plt.rcParams.update(STYLE)
    figure, axes = plt.subplots(1, count, figsize=(3.7 * count + 0.6, 3.2), layout="constrained")
    yield axes
    figure.savefig(path, metadata={"Date": None})
    plt.close(figure)
    print(f"Plot: {path}")
