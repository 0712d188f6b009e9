"""Stands in for the Agones sidecar of one GameServer.

Like the real one, it answers at once and writes to the cluster later, so a reply can be stale, and
what it had not written is lost when it restarts.
"""
import json
import re
import threading

from web import Service

LABEL = re.compile(r"([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?")
LABEL_RULE = ("name part must consist of alphanumeric characters, '-', '_' or '.', and must start "
              "and end with an alphanumeric character")
PREFIX = "agones.dev/sdk-"


def refuse(message, status=500, code=2):
    return status, {"code": code, "message": message, "details": []}


class Sidecar(Service):
    def __init__(self, server, port=0, delay_seconds=0.1):
        """With a delay of None, it writes only on flush()."""
        super().__init__(port)
        self.server, self.delay_seconds = server, delay_seconds
        self.changed = server.cluster.changed
        self.pings = self.watches = 0
        self.list_changes = []
        self.writes = []
        self.counts = {}
        self.routes = {
            # Agones takes even an Allocated server back to Ready.
            r"/ready": {"POST": lambda _: self.enter_later("RequestReady", "Ready")},
            r"/allocate": {"POST": lambda _: self.enter_later("Allocated")},
            r"/health": {"POST": self.health},
            r"/shutdown": {"POST": lambda _: self.enter_later("Shutdown")},
            r"/gameserver": {"GET": lambda _: (200, server.history[-1])},
            r"/metadata/(label|annotation)": {"PUT": self.set_metadata},
            r"/v1beta1/counters/(\w+)": {"GET": self.count, "PATCH": self.count},
            r"/v1beta1/lists/(\w+)": {"GET": self.get_list,
                                      "PATCH": lambda *_: refuse("no gameservers for fleet")},
            r"/v1beta1/lists/(\w+):(add|remove)Value": {"POST": self.change_list}}

    def stop(self):
        with self.changed:
            super().stop()
            self.list_changes, self.writes = [], []
            self.changed.notify_all()

    def failure(self):
        return refuse("the server is currently unable to handle the request")

    def answer(self, request):
        if (request.command, request.path) == ("GET", "/watch/gameserver"):
            return self.watch(request)
        for pattern, methods in self.routes.items():
            if found := re.fullmatch(pattern, request.path):
                if request.command not in methods:
                    return refuse("Method Not Allowed", 501, 12)
                try:
                    body = {} if request.command == "GET" else json.loads(request.body)
                except ValueError:
                    return 400, None
                with self.changed:
                    return methods[request.command](body, *found.groups())
        return refuse("Not Found", 404, 5)

    def watch(self, request):
        with self.changed:
            listener, history = self.listener, self.server.history
            told = len(history) - 1
            self.watches += 1
        request.begin_stream()
        while True:
            with self.changed:
                self.changed.wait_for(lambda: told < len(history) or self.listener is not listener)
                if self.listener is not listener:
                    return
            request.stream({"result": history[told]})
            told += 1

    def write_later(self, write):
        self.writes.append(write)
        if self.delay_seconds is not None:
            timer = threading.Timer(self.delay_seconds, self.flush_unless_held)
            timer.daemon = True
            timer.start()
        return 200, {}

    def flush_unless_held(self):
        with self.changed:
            if self.delay_seconds is not None:
                self.flush()

    def flush(self):
        with self.changed:
            writes, self.writes = self.writes, []
            for write in writes:
                write()

    def enter_later(self, *states):
        def write():
            if self.server.state != "Shutdown" and not self.server.deleted:
                for state in states:
                    self.server.set_state(state)
        return self.write_later(write)

    def health(self, _):
        self.pings += 1
        return 200, {}

    def set_metadata(self, body, kind):
        key, value = body.get("key", ""), body.get("value", "")
        if not key or not LABEL.fullmatch(key):
            return refuse(f'invalid {kind} key "{key}": {LABEL_RULE}', 400, 3)
        if kind == "label" and not LABEL.fullmatch(value):
            return refuse(f'invalid label value "{value}"', 400, 3)

        def write():
            getattr(self.server, kind + "s")[PREFIX + key] = value
            self.server.commit()
        return self.write_later(write)

    def count(self, body, name):
        if name not in self.server.counters:
            return refuse(f"counter not found: {name}")
        capacity = int(self.server.counters[name]["capacity"])
        count = int(body.get("count", self.counts.get(name, 0))) + int(body.get("countDiff", 0))
        if not 0 <= count <= capacity:
            return refuse("out of range. Count must be within range [0,Capacity]. "
                          f"Found Count: {count}, Capacity: {capacity}")
        self.counts[name] = count
        return 200, {"name": name, "count": str(count), "capacity": str(capacity)}

    def changed_values(self):
        values = list(self.server.values)
        for verb, value in self.list_changes:
            if verb == "add" and value not in values:
                values.append(value)
            elif verb == "remove" and value in values:
                values.remove(value)
        return values[:self.server.capacity]

    def write_list(self):
        if self.list_changes:
            self.server.values, self.list_changes = self.changed_values(), []
            self.server.commit()

    def get_list(self, _, name):
        if name != "matches":
            return refuse(f"list not found: {name}")
        return 200, {"name": name, "capacity": str(self.server.capacity),
                     "values": self.changed_values()}

    def change_list(self, body, name, verb):
        status, before = self.get_list(body, name)
        if status != 200:
            return status, before
        value, values = body.get("value", ""), before["values"]
        if verb == "remove" and value not in values:
            return refuse(f"not found: value {value} not in list {name}")
        if verb == "add" and len(values) >= self.server.capacity:
            return refuse("out of range. No available capacity. "
                          f"Current Capacity: {self.server.capacity}, List Size: {len(values)}")
        if verb == "add" and value in values:
            return refuse(f"already exists. Value: {value} already in List: {name}")
        self.list_changes.append((verb, value))
        self.write_later(self.write_list)
        return self.get_list(body, name) if verb == "add" else (200, before)
