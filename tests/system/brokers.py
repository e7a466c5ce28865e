"""Real NATS servers on loopback, and a bare client for them."""

import json
import os
import shutil
import socket
import subprocess
from contextlib import ExitStack, suppress

from engines import wait_for

SERVER = shutil.which("nats-server", path=f"{os.environ['PATH']}:/usr/sbin")


def free_ports(count):
    with ExitStack() as stack:
        return [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)
        ]


class Broker:
    def __init__(self, sw, port, *options):
        self.sw, self.port, self.url = sw, port, f"nats://127.0.0.1:{port}"
        self.store, self.log = sw.cwd / f"nats-{port}", sw.cwd / f"nats-{port}.log"
        self.command = [SERVER, "-js", "-a", "127.0.0.1", "-p", port, "-n", port, "-sd", self.store, *options]
        self.start()

    def start(self):
        with open(self.log, "w") as log:
            self.process = subprocess.Popen([str(word) for word in self.command], stderr=log)
        self.sw.started.append(self.process)
        wait_for(lambda: "Server is ready" in self.log.read_text() or self.process.poll() is not None)
        assert self.process.poll() is None, self.log.read_text()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def request(self, subject, body=""):
        """The reply as JSON, or {} if none comes in time."""
        body = (body if isinstance(body, str) else json.dumps(body)).encode()
        inbox = f"_INBOX.{os.urandom(8).hex()}"
        with socket.create_connection(("127.0.0.1", self.port), timeout=2) as link, suppress(socket.timeout):
            head = f'CONNECT {{"verbose":false}}\r\nSUB {inbox} 1\r\nPUB {subject} {inbox} {len(body)}\r\n'
            link.sendall(head.encode() + body + b"\r\n")
            lines = link.makefile("rb")
            return next(json.loads(lines.read(int(line.split()[-1]))) for line in lines if line[:3] == b"MSG")
        return {}

    def add_news_stream(self, **settings):
        config = {"name": "sensewire", "subjects": ["sensewire.news.*"], "allow_direct": True}
        self.api("STREAM.CREATE.sensewire", {**config, **settings})

    def edit_stream(self, name, **settings):
        """The reply, which may be an error."""
        config = self.api(f"STREAM.INFO.{name}")["config"]
        return self.request(f"$JS.API.STREAM.UPDATE.{name}", {**config, **settings})

    def api(self, subject, body=""):
        """Asks JetStream until a leader answers."""
        return wait_for(
            lambda: (reply := self.request(f"$JS.API.{subject}", body)) and "error" not in reply and reply
        )


def single(sw, *options):
    return Broker(sw, *free_ports(1), *options)


def cluster(sw):
    ports = free_ports(6)
    routes = [f"nats://127.0.0.1:{port}" for port in ports[3:]]
    options = ["--cluster_name", "test", "--routes", ",".join(routes), "--cluster"]
    return [Broker(sw, port, *options, route) for port, route in zip(ports, routes)]
