"""Seeded, dated text with planted answers: topics, and words that belong to two of them.

Every story keeps to one topic. `stories()` takes about a second and gives about 250,000 tokens over 26 weeks.
"""

import itertools
import json
import random
from datetime import datetime, timedelta, timezone

START = datetime(2020, 1, 6, tzinfo=timezone.utc)  # A Monday.
SOURCES = ["Courier", "Gazette", "Herald", "Ledger", "Post", "Tribune"]
GLUE = ["the", "of", "and", "a", "in", "to", "with", "for", "on", "at", "by", "from"]
WORDS_PER_TOPIC = 40

_NAMED = {
    "money": "loan deposit credit interest savings lender mortgage cash account debt",
    "river": "stream shore water bridge flood fishing muddy current boat reeds",
    "birds": "heron feather nest wing marsh beak flock stork migration egg",
    "building": "steel hoist scaffold concrete tower girder site lift cement builder",
    "football": "goal striker league referee penalty keeper match coach stadium kick",
    "music": "melody chord singer violin tune choir tempo octave piano song",
    "cooking": "oven flour butter recipe sauce onion roast pepper simmer dough",
    "space": "orbit rocket planet lunar comet telescope launch galaxy probe asteroid",
    "medicine": "nurse vaccine clinic fever patient dose surgeon virus ward symptom",
    "law": "judge jury verdict lawyer appeal trial witness statute plea sentence",
    "farming": "wheat tractor barn harvest cattle plough pasture barley crop orchard",
    "weather": "storm rain cloud frost thunder breeze forecast humid drizzle fog",
}
# Words with two meanings, and the topics that use them.
AMBIGUOUS = {"bank": ("money", "river"), "crane": ("birds", "building"), "pitch": ("football", "music")}


def _topics():
    """The named words of each topic, then made-up ones. Twelve more topics are wholly made up."""
    syllables = ["".join(pair) for pair in itertools.product("bdfgklmnprtvz", "aeiou")]
    made_up = ["".join(parts) for parts in itertools.product(syllables, syllables, ["lo", "ven", "dak"])]
    random.Random(0).shuffle(made_up)
    named = {name: words.split() for name, words in _NAMED.items()} | {f"topic{n}": [] for n in range(12)}
    return {
        name: words + [made_up.pop() for _ in range(WORDS_PER_TOPIC - len(words))]
        for name, words in named.items()
    }


TOPICS = _topics()


def sentence(rng, topic, word=None):
    """A sentence of the topic, with the word in it if one is given."""
    words = rng.sample(TOPICS[topic], 9) + rng.choices(GLUE, k=4) + ([word] if word else [])
    rng.shuffle(words)
    return " ".join(words).capitalize() + "."


def stories(count=3000, weeks=26, seed=1, shifts=(), dated=True):
    """Documents in order of time. A shift (word, topic, week) gives the word to the topic from then on."""
    rng = random.Random(seed)
    documents = []
    for n in range(count):
        topic = rng.choice(list(TOPICS))
        age = timedelta(weeks=weeks) * n / count
        guests = [word for word, topics in AMBIGUOUS.items() if topic in topics]
        guests += [word for word, taker, week in shifts if taker == topic and age >= timedelta(weeks=week)]
        text = [sentence(rng, topic, rng.choice(guests) if guests and i % 3 == 0 else None) for i in range(6)]
        document = {
            "id": f"{topic}-{seed}-{n}",
            "source": rng.choice(SOURCES),
            "url": f"https://example.org/{topic}/{seed}-{n}",
            "title": " ".join(rng.sample(TOPICS[topic], 4)).capitalize(),
            "text": " ".join(text),
        }
        if dated:
            document["time"] = (START + age).strftime("%Y-%m-%dT%H:%M:%SZ")
        documents.append(document)
    return documents


def coin(documents, term, topic, week):
    """From that week on, the topic's stories use a new term, and every third points at it. Changes them."""
    rng, since = random.Random(term), (START + timedelta(weeks=week)).strftime("%Y-%m-%d")
    takers = [d for d in documents if d["id"].startswith(f"{topic}-") and d["time"] >= since]
    for n, document in enumerate(takers):
        words = rng.sample(TOPICS[topic], 12)
        use = f"the {term} of" if n % 3 else f"the so-called “{term}”, a"
        document["text"] += f" {' '.join(words[:6]).capitalize()} {use} {' '.join(words[6:])}."
    return documents


def topic_of(words):
    """The topic that most of the words belong to."""
    return max(TOPICS, key=lambda topic: len(set(words) & set(TOPICS[topic])))


def write(path, documents):
    """Writes JSON Lines, and returns the path."""
    path.write_text("".join(json.dumps(document) + "\n" for document in documents), encoding="utf-8")
    return path
