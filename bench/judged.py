"""What the benchmarks of senses share: the models that they judge, by name."""

import argparse
from pathlib import Path

from workspace import open_workspace, workspace_parser


def judging_parser(description: str) -> argparse.ArgumentParser:
    parser = workspace_parser(description)
    parser.add_argument(
        "--dir",
        type=Path,
        action="append",
        help="judge this data folder, not a model learned from the corpus; may be given more than once",
    )
    return parser


def models_of(options: argparse.Namespace) -> dict[str, Path]:
    if options.dir:
        return {folder.name: folder for folder in options.dir}
    return {"Sensewire": open_workspace(options).model}
