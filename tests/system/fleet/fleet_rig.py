"""Real gateways and servers on loopback, around the stand-ins for Agones."""
import os
import pathlib
import signal
import tempfile
import unittest
import unittest.mock
import urllib.error
import urllib.request

import rig
from api_server import ApiServer
from cluster import Cluster
from player import Player, list_matches
from rig import wait_for
from sidecar import Sidecar

rig.PATIENCE_SECONDS = 60
SMALL_RULES = "game.max_players = 2\nfunction game.update() end\n"


def probe(url):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(url, timeout=rig.PATIENCE_SECONDS) as answer:
            return answer.status
    except urllib.error.HTTPError as error:
        return error.code


class Gateway:
    def __init__(self, test, name, *flags):
        self.program = test.rig.run(
            name, "juggler-server", "gateway", test.rig.game, "--bind=127.0.0.1", "--port=0",
            "--http=127.0.0.1:0", "--drain-seconds=0", test.secret_flag, *test.api.flags(), *flags)
        self.port = int(self.program.await_text(r"listening on 127\.0\.0\.1:(\d+)\s")[1])
        self.http = "http://" + self.program.await_text(r"http on (127\.0\.0\.1:\d+)\s")[1]
        self.address = f"127.0.0.1:{self.port}"
        wait_for(f"{name} to be ready", lambda: probe(self.http + "/readyz") == 200)


class Pod(rig.Server):
    """A server and its sidecar, which starts late: only the server can pick a free port."""

    def __init__(self, test, name, capacity, *flags):
        super().__init__(test.rig, name, test.secret_flag, f"--gateway={test.gateway.address}",
                         *flags)
        self.record = test.cluster.add(f"juggler-set-{name}", {}, capacity)
        self.sidecar = Sidecar(self.record)
        test.addCleanup(self.sidecar.close)

    def launch(self):
        with unittest.mock.patch.dict(os.environ, AGONES_SDK_HTTP_PORT=str(self.sidecar.port)):
            self.program = self.rig.run(
                self.name, "juggler-server", "serve", self.rig.game, "--bind=127.0.0.1", "--port=0",
                "--http=127.0.0.1:0", "--max-load=0", "--drain-seconds=1000",
                f"--token-file={self.rig.folder / 'token'}", *self.flags)

    def start(self):
        super().start()
        self.record.ports["game"] = self.port
        self.record.commit()
        return self

    def await_state(self, state):
        wait_for(f"{self.name} to be {state}", lambda: self.record.state == state)

    def await_end(self):
        """Agones deletes a Pod that has asked to shut down."""
        self.await_state("Shutdown")
        self.record.delete()
        status = self.program.stop(signal.SIGTERM)
        rig.expect(status == 0, f"{self.name} ended with {status}")


class FleetTest(unittest.TestCase):
    """Starts with an API server and no programs. A failure prints every log."""

    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        game = self.folder / "duo"
        game.mkdir()
        (game / "game.lua").write_text(SMALL_RULES)
        (self.folder / "secret").write_text("the secret of a fleet on loopback\n")
        self.secret_flag = f"--fleet-secret-file={self.folder / 'secret'}"
        self.cluster = Cluster()
        self.api = ApiServer(self.cluster, self.folder).start()
        self.addCleanup(self.api.close)
        self.rig = self.enterContext(rig.Rig(os.environ["PROGRAMS"], self.folder, str(game)))
        self.gateway = None
        self.pods, self.players = [], []
        self.has_passed = False
        self.addCleanup(self.print_logs)

    def print_logs(self):
        if not self.has_passed:
            for program in self.rig.started:
                print(f"--- {program.log.name}\n{program.output()[-4000:]}")
            for server in self.cluster.servers:
                print(server.name, server.state, server.values, server.labels, server.annotations)

    def add_gateway(self, *flags):
        gateway = Gateway(self, f"gateway-{len(self.rig.started)}", *flags)
        self.gateway = self.gateway or gateway
        return gateway

    def add_pod(self, capacity, *flags):
        self.pods.append(Pod(self, chr(ord("a") + len(self.pods)), capacity, *flags).start())
        return self.pods[-1]

    def add_ready_pods(self, capacities, *flags):
        pods = []
        for capacity in capacities:
            pods.append(self.add_pod(capacity, *flags))
            pods[-1].sidecar.start()
        for pod in pods:
            pod.await_state("Ready")
        return pods

    def join(self, gateway=None, **wish):
        self.players.append(Player(**wish))
        self.addCleanup(self.players[-1].leave)
        return self.players[-1].join((gateway or self.gateway).port)

    def await_matches(self, counts):
        """Waits until the servers have so many matches, and their lists say so."""
        wait_for(f"the servers to list {counts} matches",
                 lambda: [len(pod.record.values) for pod in self.pods] == counts)
        wait_for(f"the servers to have {counts} matches",
                 lambda: all(len(pod.matches()) == count
                             for pod, count in zip(self.pods, counts) if count))

    def await_listing(self, players):
        wait_for(f"the gateway to list matches of {players} players",
                 lambda: list_matches(self.gateway.port) == players)

    def finish(self):
        """Stops every program, so that the sanitizers have their say."""
        for player in self.players:
            player.leave()
        running = [program for program in self.rig.started if program.process.poll() is None]
        for program in running:
            program.process.send_signal(signal.SIGINT)
        for program in running:
            self.assertEqual(program.process.wait(rig.PATIENCE_SECONDS), 0, program.log.name)
        self.has_passed = True
