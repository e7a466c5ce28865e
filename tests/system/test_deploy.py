"""The files in deploy/, checked by their own tools. Each container's command is also run, on loopback."""

import os
import re
import shutil
import subprocess
import urllib.request
from pathlib import Path

import brokers
import corpus
import pytest
import yaml
from conftest import PROGRAM, ROOT
from engines import loopback_endpoint, reprint_of, serve, status, stop, wait_for
from test_install import run

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@pytest.fixture(scope="module")
def deploy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkout") / "deploy"
    shutil.copytree(ROOT / "deploy", folder, ignore=shutil.ignore_patterns("keys"))
    run(folder / "make-keys", cwd=folder, PATH=f"{Path(PROGRAM).parent}:{os.environ['PATH']}")
    return folder


def compose_containers(deploy):
    """For the engine and the worker: the arguments, the mounted secrets and the probed paths."""
    services = yaml.safe_load(run("docker-compose", "-f", "compose.yaml", "config", cwd=deploy))["services"]
    return [
        (
            service["command"],
            [secret["source"] for secret in service["secrets"]],
            re.findall(r":8080(/\w+)", str(service.get("healthcheck"))),
        )
        for service in (services["engine"], services["worker"])
    ]


def kubernetes_containers(deploy):
    objects = {
        each["metadata"]["name"]: each for each in yaml.safe_load_all(run("kubectl", "kustomize", cwd=deploy))
    }
    containers = []
    for name in ("sensewire-engine", "sensewire-worker"):
        pod = objects[name]["spec"]["template"]["spec"]
        (container,) = pod["containers"]
        (secret,) = [volume["secret"]["secretName"] for volume in pod["volumes"] if "secret" in volume]
        probes = [probe["httpGet"]["path"] for key, probe in container.items() if key.endswith("Probe")]
        containers.append((container["args"], list(objects[secret]["data"]), probes))
    return containers


@pytest.mark.parametrize("containers_of", [compose_containers, kubernetes_containers])
def test_the_containers_commands_work_together(sw, deploy, containers_of):
    endpoint, (port,) = loopback_endpoint(), brokers.free_ports(1)

    def here(words, secrets):
        """With only the container's own secrets, loopback for every address, and no feeds."""
        mount = sw.cwd / words[0]
        mount.mkdir()
        for name in secrets:
            shutil.copy(deploy / "keys" / name, mount)
        places = {"--listen": endpoint, "--connect": endpoint, "--http": f"127.0.0.1:{port}"}
        options = dict(word.replace("/run/secrets", str(mount)).split("=") for word in words[1:])
        return [f"{name}={places.get(name, value)}" for name, value in options.items() if name != "--feeds"]

    def get(path, **headers):
        return DIRECT.open(urllib.request.Request(f"http://127.0.0.1:{port}{path}", headers=headers)).read()

    (engine_words, engine_secrets, probes), (worker_words, worker_secrets, _) = containers_of(deploy)
    serve(sw, *here(engine_words, engine_secrets))
    worker = sw.start("worker", *here(worker_words, worker_secrets))
    assert probes and all(get(path) for path in probes)
    keys = ["--key", deploy / "keys/producer.key", "--server-key", deploy / "keys/engine.pub"]
    news = corpus.write(sw.cwd / "news.jsonl", corpus.stories(400))
    send = ["send", "--flush", "--connect", endpoint, *keys]
    wait_for(
        lambda: sw.run(*send, "-", stdin=reprint_of("Is the worker there?")) and status(sw)["remote_tasks"]
    )
    sw.run(*send, news)
    stop(worker)

    metrics = get("/metrics", Authorization=f"Bearer {(deploy / 'keys/token').read_text()}").decode()
    assert "\nsensewire_documents_total 401\n" in metrics
    for name in set(re.findall(r"sensewire_\w+", (deploy / "prometheus-rules.yaml").read_text())):
        assert f"# TYPE {name} " in metrics


def test_the_temporary_folder_is_writable_on_the_read_only_root(deploy):
    (folder,) = re.findall(r"TMPDIR=(\S+)", (deploy / "Dockerfile").read_text())
    assert folder in yaml.safe_load((deploy / "compose.yaml").read_text())["services"]["engine"]["tmpfs"]
    assert f"{{name: scratch, mountPath: {folder}}}" in (deploy / "kubernetes/engine.yaml").read_text()


def test_the_prometheus_rules_fire_when_they_should():
    run("promtool", "test", "rules", "prometheus-cases.yaml", cwd=Path(__file__).parent)


def test_the_systemd_units_are_valid_and_hardened(deploy):
    for unit in (deploy / "systemd").glob("*.service"):
        unit.write_text(unit.read_text().replace("ExecStart=sensewire", f"ExecStart={PROGRAM}"))
        verified = subprocess.run(
            ["systemd-analyze", "verify", "--man=no", unit], capture_output=True, text=True
        )
        assert verified.returncode == 0 and "sensewire" not in verified.stderr, verified.stderr
        run("systemd-analyze", "security", "--offline=yes", "--threshold=20", unit, cwd=deploy)
