"""What Kubernetes and Agones know of one Fleet, for the stand-ins to answer from."""
import copy
import datetime
import threading
import time
import uuid

ADDRESS = "127.0.0.1"


def meets(labels, expression):
    key, values = expression["key"], expression.get("values", [])
    return {"In": labels.get(key) in values, "NotIn": labels.get(key) not in values,
            "Exists": key in labels, "DoesNotExist": key not in labels}[expression["operator"]]


class GameServer:
    def __init__(self, cluster, name, ports, capacity):
        self.cluster, self.name, self.ports, self.capacity = cluster, name, ports, capacity
        self.uid, self.created, self.deleted = str(uuid.uuid4()), int(time.time()), 0
        self.state = "Scheduled"
        self.labels = {"agones.dev/fleet": cluster.fleet,
                       "agones.dev/gameserverset": name.rpartition("-")[0], "retiring": "false"}
        self.annotations = {"agones.dev/sdk-version": "dev"}
        self.values = []
        self.counters = {}
        self.history = []  # Every state that it has had, as a watch tells it.
        self.commit()

    def commit(self):
        with self.cluster.changed:
            self.history.append(copy.deepcopy(self.for_sdk()))
            self.cluster.changed.notify_all()

    def set_state(self, state):
        with self.cluster.changed:
            self.state = state
            self.commit()

    def set_label(self, key, value):
        with self.cluster.changed:
            self.labels[key] = value
            self.commit()

    def delete(self):
        """The object stays, marked, for as long as its Pod takes to end."""
        with self.cluster.changed:
            self.deleted = int(time.time())
            self.commit()

    def status(self):
        return {"state": self.state, "address": ADDRESS,
                "addresses": [{"type": kind, "address": ADDRESS}
                              for kind in ("ExternalIP", "PodIP")],
                "ports": [{"name": name, "port": port} for name, port in self.ports.items()],
                "lists": {"matches": {"capacity": self.capacity, "values": list(self.values)}}}

    def for_sdk(self):
        version = str(len(self.history) + 1)
        return {
            "object_meta": {
                "name": self.name, "namespace": self.cluster.namespace, "uid": self.uid,
                "resource_version": version, "generation": version,
                "creation_timestamp": str(self.created), "deletion_timestamp": str(self.deleted),
                "annotations": self.annotations, "labels": self.labels},
            "spec": {"health": {"disabled": False, "period_seconds": 5, "failure_threshold": 3,
                                "initial_delay_seconds": 5}},
            "status": {**self.status(), "players": None, "counters": self.counters, "lists": {
                "matches": {"capacity": str(self.capacity), "values": self.values}}}}

    def for_api(self):
        metadata = {"name": self.name, "namespace": self.cluster.namespace, "uid": self.uid,
                    "resourceVersion": str(len(self.history)),
                    "creationTimestamp": format_time(self.created),
                    "labels": dict(self.labels), "annotations": dict(self.annotations)}
        if self.deleted:
            metadata["deletionTimestamp"] = format_time(self.deleted)
        return {"apiVersion": "agones.dev/v1", "kind": "GameServer", "metadata": metadata,
                "status": {**self.status(), "nodeName": "node"}}

    @property
    def room(self):
        return self.capacity - len(self.values)

    def fits_list(self, name, wanted):
        return (name == "matches" and self.room >= wanted.get("minAvailable", 0) and
                self.room <= (wanted.get("maxAvailable") or self.room) and
                (not wanted.get("containsValue") or wanted["containsValue"] in self.values))

    def fits(self, selector):
        return (not self.deleted and self.state == selector.get("gameServerState", "Ready") and
                selector.get("matchLabels", {}).items() <= self.labels.items() and
                all(meets(self.labels, each) for each in selector.get("matchExpressions", [])) and
                all(self.fits_list(*each) for each in selector.get("lists", {}).items()))

    def append(self, value):
        """Agones drops, without a word, a value that is there already or does not fit."""
        if value not in self.values and self.room > 0:
            self.values.append(value)

    def allocate(self, spec):
        self.state = "Allocated"
        self.labels.update(spec.get("metadata", {}).get("labels", {}))
        self.annotations.update(spec.get("metadata", {}).get("annotations", {}))
        self.annotations["agones.dev/last-allocated"] = format_time(time.time())
        action = spec.get("lists", {}).get("matches", {})
        self.values = [each for each in self.values if each not in action.get("deleteValues", [])]
        for value in action.get("addValues", []):
            self.append(value)
        self.commit()


def format_time(seconds):
    moment = datetime.datetime.fromtimestamp(seconds, datetime.timezone.utc)
    return moment.isoformat().replace("+00:00", "Z")


class Cluster:
    def __init__(self, fleet="juggler", namespace="default"):
        self.fleet, self.namespace = fleet, namespace
        self.changed = threading.Condition()  # Also the lock on everything in the cluster.
        self.servers = []

    def add(self, name, ports, capacity):
        with self.changed:
            self.servers.append(GameServer(self, name, ports, capacity))
            return self.servers[-1]

    def allocate(self, spec):
        """Returns a GameServer or None. All share a node, so priorities, then names, decide."""
        with self.changed:
            servers = sorted(self.servers, key=lambda server: server.name)
            for priority in reversed(spec.get("priorities", [])):
                if (priority["type"], priority["key"]) == ("List", "matches"):
                    servers.sort(key=lambda server: server.room,
                                 reverse=priority.get("order") == "Descending")
            for selector in spec["selectors"]:
                for server in servers:
                    if server.fits(selector):
                        server.allocate(spec)
                        return server
            return None
