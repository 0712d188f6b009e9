"""Holds the stand-ins to exchanges recorded from Agones 1.59.

The recordings are not part of this repository. They are read from agones/ beside the folder of
samples (see tests/support/samples.h), and the tests that need them are skipped where there is none.
"""
import http.client
import json
import os
import pathlib
import re
import ssl
import tempfile
import unittest

import yaml

from api_server import ApiServer
from cluster import Cluster
from sidecar import Sidecar

RECORDED = pathlib.Path(os.environ.get("JUGGLER_SAMPLES", "../shared/samples")).parent / "agones"
ALLOCATIONS = "/apis/allocation.agones.dev/v1/namespaces/default/gameserverallocations"
SERVERS = "/apis/agones.dev/v1/namespaces/default/gameservers"
needs_recordings = unittest.skipUnless(RECORDED.is_dir(), f"{RECORDED} is absent")


def without_chance(line):
    """A line of a watch, with the type alone of each value that differs from run to run."""
    state = json.loads(line)
    meta = state["result"]["object_meta"]
    for key in ("uid", "resource_version", "generation", "creation_timestamp"):
        meta[key] = type(meta[key])
    meta["deletion_timestamp"] = meta["deletion_timestamp"] != "0"
    if "agones.dev/last-allocated" in meta["annotations"]:
        meta["annotations"]["agones.dev/last-allocated"] = str
    return state


def allocation(*selectors, **spec):
    return {"apiVersion": "allocation.agones.dev/v1", "kind": "GameServerAllocation",
            "spec": {"selectors": selectors, **spec}}


class StandinsTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.cluster = Cluster("arena")
        self.server = self.cluster.add("arena-5s47s-fhg5b", {"game0": 7422, "game1": 7441}, 4)
        self.server.counters["rooms"] = {"count": "0", "capacity": "4"}
        self.server.commit()
        self.sidecar = Sidecar(self.server, delay_seconds=None).start()
        self.addCleanup(self.sidecar.close)
        folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.api = ApiServer(self.cluster, folder).start()
        self.addCleanup(self.api.close)

    def open(self, method, path, body=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.sidecar.port, timeout=60)
        self.addCleanup(connection.close)
        connection.request(method, path, body)
        return connection.getresponse()

    def write(self, method, path, **body):
        self.assertEqual(self.open(method, path, json.dumps(body)).status, 200)
        self.sidecar.flush()

    def ask_api(self, path, body=None, token=None):
        connection = http.client.HTTPSConnection(
            "127.0.0.1", self.api.port, timeout=60,
            context=ssl.create_default_context(cafile=self.api.ca_file))
        self.addCleanup(connection.close)
        connection.request("POST" if body else "GET", path, body and json.dumps(body),
                           {"Authorization": f"Bearer {token or self.api.token}",
                            "Content-Type": "application/json"})
        reply = connection.getresponse()
        return reply.status, json.load(reply)

    def allocate(self, value):
        request = (RECORDED / "allocation-request.yaml").read_text().replace("MATCH", value)
        return self.ask_api(ALLOCATIONS, yaml.safe_load(request))[1]["status"]

    def find(self, value):
        selector = {"gameServerState": "Allocated", "lists": {"matches": {"containsValue": value}}}
        return self.ask_api(ALLOCATIONS, allocation(selector))[1]["status"]["gameServerName"]

    @needs_recordings
    def test_the_sidecar_gives_every_recorded_reply(self):
        lines = (RECORDED / "sidecar-exchanges.txt").read_text().splitlines()
        self.assertGreater(len(lines), 20)
        for line in lines:
            with self.subTest(line):
                method, path, body, text, status = re.fullmatch(
                    r"(\w+) (\S+) (.*?) -> (.*?)(?: \[(\d+)\])?", line).groups()
                reply = self.open(method, path, body)
                found = json.loads(reply.read() or "null")
                if status:
                    self.assertEqual(reply.status, int(status))
                    self.assertEqual(found, json.loads(text or "null"))
                else:  # The recording cut this line short.
                    self.assertTrue(text.startswith(
                        f'{{"code":{found["code"]}, "message":{json.dumps(found["message"])[:-1]}'))

    @needs_recordings
    def test_the_same_steps_give_the_recorded_watch(self):
        watch = self.open("GET", "/watch/gameserver")
        self.write("POST", "/ready")
        self.write("PUT", "/metadata/label", key="accepting", value="true")
        self.write("POST", "/v1beta1/lists/matches:addValue", value="x2")
        self.write("PUT", "/metadata/annotation", key="note", value="hi")
        self.write("POST", "/v1beta1/lists/matches:removeValue", value="x2")
        self.allocate("m1")
        self.allocate("m2")
        self.find("m1")
        self.allocate("m3")
        self.allocate("m4")
        self.assertEqual(self.allocate("m5")["state"], "UnAllocated")
        self.find("m1")
        self.write("POST", "/v1beta1/lists/matches:removeValue", value="m3")
        self.allocate("m6")
        self.write("POST", "/shutdown")
        self.server.delete()

        recorded = (RECORDED / "watch-stream.jsonl").read_text().splitlines()
        self.assertEqual(len(self.server.history) - 1, len(recorded))
        for line in recorded:
            self.assertEqual(without_chance(watch.readline()), without_chance(line))

    @needs_recordings
    def test_the_recorded_request_fills_one_server_and_passes_over_a_retiring_one(self):
        other = self.cluster.add("arena-5s47s-aaaaa", {"game0": 7000}, 4)
        self.server.set_state("Ready")
        self.allocate("m1")
        other.set_state("Ready")
        self.assertEqual(self.allocate("m2")["ports"][0], {"name": "game0", "port": 7422})
        self.server.set_label("retiring", "true")
        self.assertEqual(self.allocate("m1")["gameServerName"], other.name)
        self.assertEqual((self.server.values, other.values), (["m1", "m2"], ["m1"]))
        self.assertEqual((self.find("m2"), self.find("m3")), (self.server.name, ""))

    def test_a_restart_ends_the_watch_and_loses_what_was_not_written(self):
        watch = self.open("GET", "/watch/gameserver")
        watch.readline()
        self.assertEqual(self.open("POST", "/ready", "{}").status, 200)
        self.sidecar.stop()
        self.assertRaises(http.client.IncompleteRead, watch.read)
        self.assertRaises(ConnectionRefusedError, self.open, "POST", "/health", "{}")
        self.sidecar.start().flush()
        state = json.loads(self.open("GET", "/watch/gameserver").readline())
        self.assertEqual(state["result"]["status"]["state"], "Scheduled")

    def test_the_api_refuses_a_wrong_token_route_or_field(self):
        self.assertEqual(self.ask_api(SERVERS, token="another")[0], 401)
        self.assertEqual(self.ask_api("/api/v1/namespaces/default/pods")[0], 403)
        self.assertEqual(self.ask_api(ALLOCATIONS, allocation({"matchLabel": {}}))[0], 422)

    def test_a_listing_is_selected_and_comes_in_pages(self):
        for name in "abc":
            self.cluster.add(f"arena-set-{name}", {}, 4)
        self.cluster.servers[1].set_label("agones.dev/fleet", "another")
        query = SERVERS + "?labelSelector=agones.dev%2Ffleet%3Darena&limit=500"
        first = self.ask_api(query)[1]
        last = self.ask_api(f"{query}&continue={first['metadata']['continue']}")[1]
        self.assertEqual([item["metadata"]["name"] for item in first["items"] + last["items"]],
                         [self.server.name, "arena-set-b", "arena-set-c"])
        self.assertEqual(last["metadata"]["continue"], "")


if __name__ == "__main__":
    unittest.main()
