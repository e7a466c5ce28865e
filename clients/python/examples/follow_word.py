"""Prints a word's senses at each new snapshot: follow_word.py ENGINE WORD"""

import sys

import sensewire

with sensewire.Client(sys.argv[1]) as engine:
    for notice in engine.notices():
        print(f"snapshot {notice.snapshot}, {notice.documents} stories", flush=True)
        try:
            senses = engine.query("senses", word=sys.argv[2], examples=0)["senses"]
        except sensewire.Error as error:
            print(f"  {error}", flush=True)  # The word may yet enter the vocabulary.
            continue
        for sense in senses:
            print(f"  {sense['id']}  {sense['share'] or 0:.0%}  {' '.join(sense['words'][:6])}", flush=True)
