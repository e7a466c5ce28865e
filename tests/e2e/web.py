"""An engine that serves HTTP, a small client for it, and stories with markup in every field."""

import html
import http.client
import json
import re
from urllib.parse import urlencode

import corpus
import engines

MARKUP = "<script>pwned=1</script><img src=x onerror=pwned=1>"
INLINE_MARKUP = "<b>&\uffff\U0001f600"
SCRIPT_LINK = "javascript:pwned=1//https://example.org/"


def hostile_stories():
    """Words change, and most sentences hold markup. Beside "comet" and a new term, so does every field."""
    shifts = [
        ("comet", "cooking", 20),
        ("thunder", "music", 22),
        ("verdict", "farming", 24),
        ("nurse", "birds", 27),
    ]
    documents = corpus.coin(corpus.stories(2800, weeks=38, shifts=shifts), "glass ledger", "money", 25)
    for n, document in enumerate(documents):
        document["text"] = re.sub(" (the|of|and|to) ", f" {INLINE_MARKUP} ", document["text"])
        is_coining = "glass ledger" in document["text"].lower() and document["source"] != "Herald"
        if document["id"].startswith("cooking") or is_coining:
            document["source"] = f'=1+{n % 3} ">{MARKUP}'
            document["url"] = [SCRIPT_LINK, " JavaScript:pwned=1", f"data:text/html,{MARKUP}"][n % 3]
            document["title"] += f" {html.escape(MARKUP)}"  # Bare tags in a title are dropped as it is read.
    return documents


class Site:
    def __init__(self, sw, *options, address="0"):
        self.sw = sw
        self.engine = engines.serve(sw, "--http", address, *options)
        found = engines.wait_for(lambda: re.search(r"dashboard is at (.*:(\d+)/).*\n", engines.log_of(sw)))
        self.url, self.port = found[1], int(found[2])
        self.token = "" if "--http-token" in options else (sw.dir / "http.token").read_text().strip()
        self.link = self.url + (f"?token={self.token}" if self.token else "")

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=engines.DEADLINE_S)

    def open(self, path, params=(), method="GET", body=None, headers=None):
        """The response, with its body still to be read."""
        connection = self.connect()
        target = f"{path}?{urlencode(params, doseq=True)}" if params else path
        usual = {"Connection": "close", "Authorization": f"Bearer {self.token}"}
        connection.request(method, target, body, usual | (headers or {}))
        return connection.getresponse()

    def code(self, path, **options):
        with self.open(path, **options) as response:
            return response.status

    def get(self, query, expect=200, /, **params):
        return self.answer(self.open(f"/api/v1/{query}", params), expect)

    def post(self, query, expect=200, /, **params):
        return self.answer(self.send(f"/api/v1/{query}", json.dumps(params)), expect)

    def send(self, path, body, **headers):
        return self.open(path, (), "POST", body, {"Content-Type": "application/json", **headers})

    @staticmethod
    def answer(response, expect):
        body = json.loads(response.read().decode())
        assert response.status == expect, body
        return body

    def learn(self, documents):
        self.sw.run("send", "--flush", "-", stdin="".join(json.dumps(d) + "\n" for d in documents))

    def metrics(self):
        lines = self.open("/metrics").read().decode().splitlines()
        return {name: int(value) for name, value in (line.split() for line in lines if line[0] != "#")}
