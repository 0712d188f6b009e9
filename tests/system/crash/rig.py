"""Real servers and a real juggler-load on loopback, with all their files in one folder."""
import contextlib
import json
import os
import re
import signal
import socket
import subprocess
import time
import urllib.request

PATIENCE_SECONDS = 60
# Below those that the system hands out, and after those of tests/support/ports.c.
PORT_BLOCKS = range(23000, 25000, 64)
TOKEN = "a-token-for-this-trial-only"


def expect(holds, message):
    if not holds:
        raise AssertionError(message)


def wait_for(what, find):
    """Returns the first true value of find()."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := find()):
        expect(time.monotonic() < deadline, f"waited in vain for {what}")
        time.sleep(0.02)
    return found


def bind(kind, port):
    handle = socket.socket(type=kind)
    try:
        handle.bind(("127.0.0.1", port))
    except OSError:
        handle.close()
        raise
    return handle


class Program:
    def __init__(self, command, log):
        self.log = log
        with open(log, "wb") as file:
            self.process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=file, stderr=file,
                env={**os.environ, "HOME": str(log.parent)})

    def output(self):
        return self.log.read_text(errors="replace")

    def await_text(self, pattern):
        def find():
            has_ended = self.process.poll() is not None
            found = re.search(pattern, self.output())
            expect(found or not has_ended, f"{self.log.name} ended early:\n{self.output()}")
            return found
        return wait_for(f"'{pattern}' in {self.log.name}", find)

    def stop(self, number=signal.SIGKILL):
        self.process.send_signal(number)
        return self.process.wait(PATIENCE_SECONDS)


class Server:
    """Keeps its data folder and its UDP port from one run to the next."""

    def __init__(self, rig, name, *flags):
        self.rig, self.name, self.flags = rig, name, flags
        self.data = rig.folder / name
        self.port, self.runs = rig.reserve_ports(), 0
        self.program = self.http = None

    @property
    def address(self):
        return f"127.0.0.1:{self.port}"

    def launch(self, *flags):
        self.runs += 1
        self.program = self.rig.run(
            f"{self.name}-{self.runs}", "juggler-server", "serve", self.rig.game,
            "--bind=127.0.0.1", f"--port={self.port}", "--http=127.0.0.1:0", "--max-load=0",
            f"--data={self.data}", f"--token-file={self.rig.folder / 'token'}",
            f"--grace={10 * PATIENCE_SECONDS}",
            *self.flags, *flags)

    def start(self, *flags):
        self.launch(*flags)
        self.port = int(self.program.await_text(r"listening on 127\.0\.0\.1:(\d+)\s")[1])
        self.http = self.program.await_text(r"(http://127\.0\.0\.1:\d+)\D")[1]
        return self

    def ask(self, route, body=None):
        request = urllib.request.Request(
            self.http + route, None if body is None else json.dumps(body).encode(),
            {"Authorization": f"Bearer {TOKEN}"})
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(request, timeout=PATIENCE_SECONDS) as answer:
            return json.load(answer)

    def matches(self):
        return {match["id"]: match for match in self.ask("/api/matches")["matches"]}

    def seats(self):
        """{key: (match, player)} for everyone who is connected."""
        return {member["key"]: (match, member["id"]) for match in self.matches()
                for member in self.ask(f"/api/matches/{match}")["members"]
                if member["connected"] and member["key"]}

    def await_play(self, clients, ticks=15):
        """Waits until each match has run on, and so many are connected. Returns their seats."""
        def has_everyone():
            seats = self.seats()
            return len(seats) == clients and [seats]  # True even if there are none.
        wait_for(f"{clients} players on {self.name}", has_everyone)
        # A match that stands waiting for its players still lists them as connected.
        before = self.matches()
        wait_for("every match to run", lambda: all(
            match["tick"] >= before[number]["tick"] + ticks
            for number, match in self.matches().items()))
        return wait_for(f"{clients} players to be back on {self.name}", has_everyone)[0]


class Rig:
    """A context that ends every program which it started."""

    def __init__(self, programs, folder, game="games/arena"):
        self.programs, self.folder, self.game = programs, folder, game
        self.started, self.locks = [], []
        (folder / "token").write_text(TOKEN + "\n")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for program in self.started:
            program.stop()
        for lock in self.locks:
            lock.close()

    def reserve_ports(self):
        """The first of some UDP ports that no other test takes while their server is down."""
        for first in PORT_BLOCKS:
            with contextlib.suppress(OSError):
                self.locks.append(bind(socket.SOCK_STREAM, first))
                for port in range(first, first + PORT_BLOCKS.step):
                    bind(socket.SOCK_DGRAM, port).close()
                return first
        raise AssertionError(f"no ports are free in {PORT_BLOCKS}")

    def run(self, name, program, *arguments):
        command = [os.path.join(self.programs, program), *arguments]
        self.started.append(Program(command, self.folder / f"{name}.log"))
        return self.started[-1]

    def start_load(self, server, matches, players):
        load = self.run("load", "juggler-load", server.address, f"--matches={matches}",
                        f"--players={players}", "--reconnect", "--settle=0", "--seconds=1000000",
                        "--json")
        load.await_text("measuring")
        return load


def count_seated(load):
    def answers():
        return re.findall(r"seated now: (\d+) of", load.output())
    before = len(answers())
    load.process.send_signal(signal.SIGUSR1)
    return int(wait_for("juggler-load to answer", lambda: answers()[before:])[0])


def finish_load(load, clients, seats_lost=0):
    """Ends it, and returns its figures, by which all are seated."""
    # A server counts a client as back before that client has had its first snapshot.
    wait_for(f"juggler-load to seat {clients}", lambda: count_seated(load) == clients)
    load.stop(signal.SIGINT)
    figures = json.loads(load.await_text(r"(?m)^\{.*\}$")[0])
    wanted = {"seated": clients, "dropped": 0, "refused": 0, "mismatches": 0,
              "seats_lost": seats_lost}
    found = {key: figures[key] for key in wanted}
    expect(found == wanted, f"juggler-load ended with {found}: {figures['reason']}")
    return figures
