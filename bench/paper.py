#!/usr/bin/env python3
"""Runs every experiment of Arora et al. (2018) on the streaming model, and prints the tables as Markdown."""

import subprocess
import sys
from pathlib import Path

from workspace import open_workspace, workspace_parser

EXPERIMENTS = {
    "superposition": "Superposition",
    "sense_tables": "The senses of tie and spring, and sentences for ring",
    "sense_quality": "The senses of random words",
    "lineup": "The police line-up",
    "tagging": "Senses in context",
    "residual": "Online atoms against batch k-SVD",
    "reference": "The paper's batch pipeline",
}


def main() -> int:
    parser = workspace_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=EXPERIMENTS, default=list(EXPERIMENTS))
    options = parser.parse_args()
    shared = [options.data, "--corpus", open_workspace(options).corpus, "--work", options.work]
    failed = []
    for name in options.only:
        print(f"\n## {EXPERIMENTS[name]}\n", flush=True)
        if subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py"), *shared]).returncode != 0:
            failed.append(name)
    if failed:
        print("Failed:", *failed, file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
