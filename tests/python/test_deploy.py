"""The Kubernetes manifest's own arguments, variables and probes make a cluster, on loopback."""

import contextlib
import os
import re
import socket
import subprocess

import pytest
import yaml

from support import HARBOUR, PROGRAM, SOURCE, output_of, until

MANIFEST = list(yaml.safe_load_all((SOURCE / "deploy/kubernetes.yaml").read_text()))
OBJECTS = {(one["kind"], one["metadata"]["name"]): one for one in MANIFEST}
COORDINATOR = OBJECTS["StatefulSet", "edgewise-coordinator"]["spec"]["template"]
WORKER = OBJECTS["Deployment", "edgewise-worker"]["spec"]["template"]
JOB = ["run", "edge-betweenness", HARBOUR, "--weighted", "--quiet"]
REPORT = [PROGRAM, "jobs", "--json"]
# A pod has no capabilities, and the kernel refuses some options of sockets without them.
UNPRIVILEGED = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.getuid() == 0 else []


@pytest.fixture(scope="module")
def secrets(tmp_path_factory):
    """The files of each Secret, as the manual's commands make them."""
    folder = tmp_path_factory.mktemp("secrets")
    blocks = re.findall(r"```sh\n([^`]*)```", (SOURCE / "docs/kubernetes.md").read_text())
    (block,) = (block for block in blocks if "create secret" in block)
    calls = output_of("bash", "-ec", 'kubectl() { echo "$@"; }\n' + block, cwd=folder)
    keys = {"--cert": "tls.crt", "--key": "tls.key"}
    return {
        name: {keys.get(flag, file): folder / file for flag, file in (f.split("=") for f in flags)}
        for _, _, _, name, *flags in map(str.split, calls.splitlines())
    }


@pytest.fixture
def addresses():
    """What stands for each address in the manifest."""
    with socket.create_server(("127.0.0.1", 0)) as one:
        port = one.getsockname()[1]
    (served,) = (p for p in OBJECTS["Service", "edgewise"]["spec"]["ports"] if p["name"] == "api")
    ports = {p["name"]: p["containerPort"] for p in COORDINATOR["spec"]["containers"][0]["ports"]}
    return {
        f"0.0.0.0:{ports[served['targetPort']]}": f"127.0.0.1:{port}",
        f"localhost:{ports[served['targetPort']]}": f"localhost:{port}",
        f"edgewise:{served['port']}": f"localhost:{port}",
        f"--dashboard-port={ports['dashboard']}": "--dashboard-port=0",
    }


def all_run(pods):
    assert [pod.process.poll() for pod in pods] == [None] * len(pods), "a pod has ended"
    return True


class Pod:
    """Does what a kubelet would, with a folder for each volume."""

    def __init__(self, template, root, secrets, addresses):
        (self.container,) = template["spec"]["containers"]
        self.places = dict(addresses)
        volumes = {volume["name"]: volume for volume in template["spec"]["volumes"]}
        for mount in self.container["volumeMounts"]:
            folder = root / mount["name"]
            self.places[mount["mountPath"]] = str(folder)
            if secret := volumes.get(mount["name"], {}).get("secret"):
                (folder / "..data").mkdir(parents=True)
                for key, file in secrets[secret["secretName"]].items():
                    (folder / "..data" / key).write_bytes(file.read_bytes())
                    (folder / "..data" / key).chmod(secret["defaultMode"])
                    (folder / key).symlink_to(f"..data/{key}")
            else:
                (folder / "lost+found").mkdir(parents=True)

        fields = {"metadata.name": root.name, "spec.nodeName": "node"}
        self.env = {"PATH": f"{PROGRAM.parent}:/usr/bin:/bin", "HOME": "/nonexistent"}
        for one in self.container["env"]:
            value = one.get("value") or fields[one["valueFrom"]["fieldRef"]["fieldPath"]]
            self.env[one["name"]] = self.here(value)

    def here(self, word):
        word = re.sub(r"\$\((\w+)\)", lambda match: self.env[match[1]], word)
        places = "|".join(map(re.escape, self.places))
        word = re.sub(f"(?:^|(?<==))(?:{places})", lambda match: self.places[match[0]], word)
        assert not re.search(r":87(89|90)\b", word), "this would reach a cluster of the user's"
        return word

    def start(self, stack):
        words = [*UNPRIVILEGED, PROGRAM, *map(self.here, self.container["args"])]
        self.process = stack.enter_context(subprocess.Popen(words, env=self.env))
        stack.callback(self.process.kill)

    def execute(self, *words):
        return subprocess.run(words, env=self.env, capture_output=True, text=True, check=False)

    def passes(self, probe):
        return self.execute(*self.container[probe]["exec"]["command"]).returncode == 0

    def wait_until_started(self):
        until(lambda: all_run([self]) and self.passes("startupProbe"))

    def delete(self):
        self.process.terminate()
        assert self.process.wait() == 0


@pytest.fixture
def pod(tmp_path, secrets, addresses):
    return lambda template, name: Pod(template, tmp_path / name, secrets, addresses)


@pytest.fixture
def stack():
    with contextlib.ExitStack() as own:
        yield own


def test_workers_that_start_first_give_the_result_and_outlive_the_coordinator(pod, stack):
    coordinator = pod(COORDINATOR, "coordinator-0")
    workers = [pod(WORKER, name) for name in ("worker-a", "worker-b")]
    for one in [*workers, coordinator]:
        one.start(stack)
    for one in [coordinator, *workers]:
        one.wait_until_started()
    expected = output_of(PROGRAM, *JOB, "--device=cpu")
    job = coordinator.execute(PROGRAM, *JOB, "--detach").stdout.strip()
    until(lambda: all_run(workers) and '"done"' in coordinator.execute(*REPORT, job).stdout)
    assert coordinator.execute(PROGRAM, "result", job).stdout == expected

    coordinator.delete()
    assert not coordinator.passes("livenessProbe")
    coordinator.start(stack)
    for one in [coordinator, *workers]:
        one.wait_until_started()
    assert coordinator.passes("livenessProbe")
    assert coordinator.execute(PROGRAM, "result", job).stdout == expected

    workers[0].delete()
    until(lambda: not workers[0].passes("startupProbe"))
    assert coordinator.execute(PROGRAM, *JOB).stdout == expected


def test_a_client_needs_both_the_token_and_tls(pod, stack):
    coordinator = pod(COORDINATOR, "coordinator-0")
    coordinator.start(stack)
    coordinator.wait_until_started()
    refused = coordinator.execute("env", "-u", "EDGEWISE_TOKEN_FILE", PROGRAM, "graphs")
    assert (refused.returncode, "wants a token" in refused.stderr) == (2, True)
    assert coordinator.execute("env", "-u", "EDGEWISE_TLS_CA", PROGRAM, "graphs").returncode != 0
    assert coordinator.execute(PROGRAM, "graphs").returncode == 0


def test_the_certificate_names_each_host_that_the_pods_call(secrets):
    for template in (COORDINATOR, WORKER):
        env = {one["name"]: one.get("value") for one in template["spec"]["containers"][0]["env"]}
        host = env["EDGEWISE_COORDINATOR"].partition(":")[0]
        authority, shown = secrets["edgewise-access"]["ca.crt"], secrets["edgewise-tls"]["tls.crt"]
        output_of("openssl", "verify", "-CAfile", authority, "-verify_hostname", host, shown)


def test_every_selector_finds_a_pod():
    labels = [template["metadata"]["labels"] for template in (COORDINATOR, WORKER)]
    assert OBJECTS["Service", "edgewise"]["spec"]["selector"] == labels[0]

    def selectors(node):
        if isinstance(node, dict) and "matchLabels" in node:
            yield node["matchLabels"]
        elif isinstance(node, dict | list):
            for child in node.values() if isinstance(node, dict) else node:
                yield from selectors(child)

    assert [one for one in selectors(MANIFEST) if one not in labels] == [
        {"edgewise-client": "true"}
    ]
