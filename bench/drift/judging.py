"""A blind sample of alerts for the rubric in docs/drift-method.md, and the figures from a reader's answers.

The sample mixes random alerts with expressions whose labels are known, which check the reader. It shows no
score, cause or origin.
"""

import random
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from stream import Record, read_lines, write_lines

DRAWN, NAMES, SENSES, CHECKS, SENTENCES = 100, 25, 30, 40, 3
LANGUAGE = {"sense", "term", "slogan"}
INSTRUCTIONS = """\
Judge each item by the rubric. Write answers.tsv beside this file, a line for each item, parted by tabs:
its number; one of junk, who, name, sense, term, slogan, story; and whole or piece.
"""


def item_of(alert: Record, draws: dict[str, list[Record]]) -> Record:
    return {
        "corpus": alert["corpus"],
        "date": alert["time"][:10],
        "term": alert["term"],
        "cause": alert["cause"],
        "draws": [name for name, drawn in draws.items() if alert in drawn],
        "sentences": [quote["text"] for quote in alert["after"]],
    }


def draw(
    alerts: list[Record],
    labelled: list[list[str]],
    search: Callable[[str, str, str], list[Record]],
    work: Path,
) -> None:
    rng = random.Random(2)

    def some(pool: list[Record], count: int) -> list[Record]:
        return rng.sample(pool, min(count, len(pool)))

    draws = {
        "random": some([a for a in alerts if a["cause"] != "new_name"], DRAWN),
        "new_name": some([a for a in alerts if a["cause"] == "new_name"], NAMES),
        "new_sense": some([a for a in alerts if a["cause"] == "new_sense"], SENSES),
    }
    items = [item for alert in alerts if (item := item_of(alert, draws))["draws"]]
    for corpus, day, term, *labels in rng.sample(labelled, CHECKS):
        found = search(corpus, term, day)
        typed = found[0]["text"][found[0]["start"] : found[0]["end"]] if found else term
        sentences = [use["text"] for use in found]
        items.append({"date": day, "term": typed, "draws": [], "labels": labels, "sentences": sentences})
    rng.shuffle(items)
    write_lines(work / "key.jsonl", items)
    with (work / "sample.txt").open("w", encoding="utf-8") as out:
        out.write(INSTRUCTIONS)
        for number, item in enumerate(items, 1):
            out.write(f"\n{number}. {item['term']} ({item['date']})\n")
            out.writelines(f"   - {sentence[:400]}\n" for sentence in item["sentences"])


def report(work: Path, verdicts: Path) -> None:
    items = read_lines(work / "key.jsonl")
    for line in (work / "answers.tsv").read_text(encoding="utf-8").splitlines():
        number, label, extent = line.split()
        items[int(number) - 1] |= {"label": label, "extent": extent}
    checks = [item for item in items if "labels" in item]
    agreed = sum(
        (item["label"] in LANGUAGE) in {known in LANGUAGE for known in item["labels"]} for item in checks
    )
    print(f"the reader agrees with the known labels on what is new language in {agreed} of {len(checks)}")
    for name in ("random", "new_name", "new_sense"):
        drawn = [item for item in items if name in item["draws"]]
        language, whole = (
            sum(i["label"] in LANGUAGE for i in drawn),
            sum(i["extent"] == "whole" for i in drawn),
        )
        print(
            f"{name}: of {len(drawn)}, {language} new language, {whole} whole;",
            Counter(i["label"] for i in drawn),
        )
    rows = (
        [
            item["corpus"],
            item["date"],
            item["term"],
            item["cause"],
            ",".join(item["draws"]),
            item["label"],
            item["extent"],
        ]
        for item in items
        if item["draws"]
    )
    verdicts.write_text("".join("\t".join(row) + "\n" for row in sorted(rows)), encoding="utf-8")
