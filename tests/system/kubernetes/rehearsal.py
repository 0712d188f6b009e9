#!/usr/bin/python3 -B
"""Runs the real programs, with the manifests' arguments, against the API server of check.sh.

    deploy/kubernetes/check.sh CRDS tests/system/kubernetes/rehearsal.py build/release/bin

The gateway finds its token and the authority where a Pod would. Agones is played by the stand-ins:
their GameServers are copied to the API server, which passes allocations on to them, as it does to
Agones, once it has checked the gateway's rights.
"""
import base64
import json
import os
import pathlib
import subprocess
import sys
import threading
import time
import urllib.request

ROOT = pathlib.Path(__file__).resolve().parents[3]
sys.path.insert(0, str(ROOT / "tests/system/fleet"))
from api_server import ApiServer  # noqa: E402
from cluster import Cluster  # noqa: E402
from sidecar import Sidecar  # noqa: E402

GROUP = "allocation.agones.dev"
AS_A_POD = """mount -t tmpfs tmpfs /var/run && mkdir -p /var/run/secrets/kubernetes.io &&
    cp -r "$0" /var/run/secrets/kubernetes.io/serviceaccount && exec "$@" """


def kubectl(*arguments, given=None):
    return subprocess.run(["kubectl", *arguments], input=given, stdout=subprocess.PIPE, text=True,
                          check=True).stdout


def get(*what):
    return json.loads(kubectl("get", *what, "-o", "json"))


def apply(*items):
    kubectl("apply", "--server-side", "--validate=strict", "-f", "-",
            given=json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))


def wait_for(what, condition):
    deadline = time.monotonic() + 120
    while not condition():
        if time.monotonic() > deadline:
            sys.exit(f"rehearsal: never saw that {what}")
        time.sleep(0.2)
    print("ok  ", what, flush=True)


def answers(url):
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=5):
            return True
    except OSError:
        return False


class Allocator(ApiServer):
    """Behind the real API server, which has already judged the caller."""

    def answer(self, request):
        if request.path.partition("?")[0] == f"/apis/{GROUP}/v1":
            return 200, {"kind": "APIResourceList", "apiVersion": "v1", "resources": [],
                         "groupVersion": f"{GROUP}/v1"}
        if request.command != "POST":
            return 404, None
        with self.cluster.changed:
            return self.allocate(request)

    def register(self):
        namespace = self.cluster.namespace
        apply({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "allocator"},
               "spec": {"type": "ExternalName", "externalName": "localhost"}},
              {"apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService",
               "metadata": {"name": f"v1.{GROUP}"},
               "spec": {"group": GROUP, "version": "v1", "insecureSkipTLSVerify": True,
                        "groupPriorityMinimum": 1000, "versionPriority": 15, "service": {
                            "name": "allocator", "namespace": namespace, "port": self.port}}})
        kubectl("wait", "--for=condition=Available", "--timeout=120s", f"apiservice/v1.{GROUP}")


def copy_servers(cluster, spec):
    copied = None
    while True:
        with cluster.changed:
            items = [{**server.for_api(), "spec": spec} for server in cluster.servers]
        for item in items:
            item["metadata"] = {key: item["metadata"][key]
                                for key in ("name", "labels", "annotations")}
        if items != copied:
            apply(*items)
            copied = items
        time.sleep(0.5)


class Pods:
    """Starts a container's command, with its paths, names and ports made to fit one machine."""

    def __init__(self, programs, folder):
        self.programs, self.folder = programs, folder
        for name, value in get("secret", "juggler")["data"].items():
            (folder / name).write_bytes(base64.b64decode(value))
            (folder / name).chmod(0o440)

    def start(self, name, pod, http_port=0, environment=None, prefix=(), **options):
        container, = pod["spec"]["containers"]
        data = self.folder / name
        arguments = [each.replace("=/data", f"={data}").replace("/etc/juggler", str(self.folder))
                     .replace("juggler:7460", "127.0.0.1:7460").replace(":7480", f":{http_port}")
                     for each in container["args"]]
        program, = container.get("command", ["juggler-server"])
        variables = {each["name"]: each["value"] for each in container.get("env", [])}
        return subprocess.Popen(
            [*prefix, self.programs / program, *arguments], cwd=ROOT, **options,
            env={**os.environ, "JUGGLER_DATA": str(data), **variables, **(environment or {})})


def start_gateway(pods, namespace):
    pod = get("deployment", "juggler-gateway")["spec"]["template"]
    account = pods.folder / "account"
    account.mkdir()
    (account / "token").write_text(kubectl("create", "token", pod["spec"]["serviceAccountName"]))
    (account / "ca.crt").write_text((pods.folder.parent / "ca.crt").read_text())
    (account / "namespace").write_text(namespace)
    gateway = pods.start(
        "gateway", pod, 7480,
        {"KUBERNETES_SERVICE_HOST": "127.0.0.1", "KUBERNETES_SERVICE_PORT": "6443"},
        ["unshare", "--mount", "sh", "-c", AS_A_POD, account])
    for probe in ("livenessProbe", "readinessProbe"):
        path = pod["spec"]["containers"][0][probe]["httpGet"]["path"]
        wait_for(f"the gateway answers {path}", lambda: answers(f"http://127.0.0.1:7480{path}"))
    return gateway


def start_servers(pods, cluster, spec):
    processes = []
    for port in (7801, 7802):
        server = cluster.add(f"juggler-set-{port}", {spec["ports"][0]["name"]: port},
                             spec["lists"]["matches"]["capacity"])
        # A shared machine may be too busy for the server to take matches otherwise.
        processes.append(pods.start(server.name, spec["template"], port, {
            "AGONES_SDK_HTTP_PORT": str(Sidecar(server).start().port), "JUGGLER_PORT": str(port),
            "JUGGLER_MAX_LOAD": "0"}))
    wait_for("both servers are Ready", lambda: all(s.state == "Ready" for s in cluster.servers))
    threading.Thread(target=copy_servers, args=[cluster, spec], daemon=True).start()
    return processes


def count_players(port, token):
    request = urllib.request.Request(f"http://127.0.0.1:{port}/metrics",
                                     headers={"Authorization": f"Bearer {token}"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
        lines = reply.read().decode().splitlines()
    return sum(float(line.split()[1]) for line in lines if line.startswith("juggler_players "))


def play(pods, cluster, processes):
    pod = get("jobs")["items"][0]["spec"]["template"]
    flags = dict(each.split("=") for each in pod["spec"]["containers"][0]["args"] if "=" in each)
    clients = int(flags["--matches"]) * int(flags["--players"])
    token = (pods.folder / "admin-token").read_text().strip()
    tester = pods.start("load", pod, stdout=subprocess.PIPE)
    wait_for(f"the Job's {clients} clients play on the first server",
             lambda: count_players(7801, token) == clients)
    for label in get("fleet", "juggler")["spec"]["allocationOverflow"]["labels"].items():
        cluster.servers[0].set_label(*label)
    wait_for("the Fleet's overflow label moves them to the second",
             lambda: count_players(7802, token) == clients)
    wait_for("the first shuts down", lambda: cluster.servers[0].state == "Shutdown")
    processes[0].terminate()
    wait_for("it exits cleanly", lambda: processes[0].poll() == 0)
    report = json.loads(tester.communicate()[0].splitlines()[-1])
    if not report["passed"] or report["seated"] != clients:
        sys.exit(f"rehearsal: the Job failed: {report}")
    print("ok   the Job passes, with no client dropped")


def main():
    if len(sys.argv) != 2 or "CHECK_FOLDER" not in os.environ:
        sys.exit(__doc__)
    folder = pathlib.Path(os.environ["CHECK_FOLDER"]) / "rehearsal"
    folder.mkdir()
    fleet = get("fleet", "juggler")
    cluster = Cluster("juggler", fleet["metadata"]["namespace"])
    Allocator(cluster, folder).start().register()
    pods = Pods(pathlib.Path(sys.argv[1]).resolve(), folder)
    processes = start_servers(pods, cluster, fleet["spec"]["template"]["spec"])
    gateway = start_gateway(pods, cluster.namespace)
    play(pods, cluster, processes)
    gateway.terminate()
    wait_for("the gateway exits cleanly", lambda: gateway.poll() == 0)


if __name__ == "__main__":
    main()
