#!/usr/bin/env python3
"""Kills servers while matches move between them, and checks what is left. See docs/trials.md."""
import argparse
import collections
import contextlib
import pathlib
import random
import shutil
import signal
import sqlite3
import sys
import tempfile
import time

from rig import Rig, Server, expect, finish_load, wait_for

KINDS = ["open", "given", "held", "taken"]
VICTIMS = [["source"], ["target"], ["source", "target"]]
RECORD_SECONDS = 1  # A record may come and go unseen.


def open_database(server):
    """Read-only, so that it leaves recovery to the server."""
    return contextlib.closing(sqlite3.connect(f"file:{server.data}/juggler.db?mode=ro", uri=True))


def read_records(database):
    """{(move, kind)}. The kind is the third byte, after the array's length and the version."""
    rows = database.execute("SELECT id, substr(data, 3, 1) FROM transfers")
    return {(move, KINDS[kind[0]]) for move, kind in rows}


def read_remains(server):
    """The records that a kill has left, from a copy, which must be sound."""
    with tempfile.TemporaryDirectory() as folder:
        for name in ("juggler.db", "juggler.db-wal"):
            if (server.data / name).exists():
                shutil.copy(server.data / name, folder)
        with contextlib.closing(sqlite3.connect(f"{folder}/juggler.db")) as database:
            verdict = database.execute("PRAGMA integrity_check").fetchall()
            expect(verdict == [("ok",)], f"the database is damaged: {verdict}")
            return read_records(database)


def list_parties(server):
    """The keys and player ids in each match, whether or not they are connected."""
    return [sorted((member["key"], member["id"])
                   for member in server.ask(f"/api/matches/{match}")["members"])
            for match in server.matches()]


class Trial:
    def __init__(self, rig, options):
        self.random = random.Random(options.seed)
        self.matches, self.players = options.matches, options.players
        secret = rig.folder / "secret"
        secret.write_text("the secret of a fleet of two servers\n")
        self.servers = [Server(rig, name, f"--fleet-secret-file={secret}",
                               f"--workers={options.workers}").start() for name in ("east", "west")]
        self.load = rig.start_load(self.servers[0], self.matches, self.players)
        self.servers[0].await_play(self.matches * self.players)
        self.parties = sorted(list_parties(self.servers[0]))
        self.remains = collections.Counter()

    def move_until(self, source, target, kind):
        """Returns the records that there were before, once there is a new one of this kind."""
        with open_database(source) as outgoing, open_database(target) as incoming:
            before = read_records(outgoing) | read_records(incoming)
            source.ask("/api/move", {"target": target.address})
            database = outgoing if kind in ("open", "given") else incoming
            deadline = time.monotonic() + RECORD_SECONDS
            while time.monotonic() < deadline:
                if any(found == kind for _, found in read_records(database) - before):
                    break
                time.sleep(0.0002)
        return before

    def is_settled(self):
        figures = [server.ask("/api/server") for server in self.servers]
        return (not any(each["moves"]["moving"] for each in figures) and
                sum(len(server.matches()) for server in self.servers) == self.matches)

    def check(self):
        wait_for(f"the moves to end with {self.matches} matches in all", self.is_settled)
        for server in self.servers:
            server.await_play(len(server.matches()) * self.players, ticks=5)
        found = sorted(party for server in self.servers for party in list_parties(server))
        expect(found == self.parties, f"the parties {self.parties} have become {found}")

    def play_round(self, number):
        source, target = sorted(self.servers, key=lambda server: -len(server.matches()))
        roles = VICTIMS[number % len(VICTIMS)]
        victims = [source if role == "source" else target for role in roles]
        kind, delay = self.random.choice(KINDS), 0.01 * self.random.random() ** 4
        print(f"round {number + 1}: {' and '.join(roles)}, {delay * 1000:.1f} ms after '{kind}', "
              f"from {source.name}", flush=True)
        before = self.move_until(source, target, kind)
        time.sleep(delay)
        for victim in victims:
            status = victim.program.stop(signal.SIGKILL)
            expect(status == -signal.SIGKILL, f"{victim.name} had already ended, with {status}")
        self.random.shuffle(victims)
        for victim in victims:
            self.remains.update({left for _, left in read_remains(victim) - before})
            victim.start()
        self.check()

    def finish(self):
        figures = finish_load(self.load, self.matches * self.players)
        for server in self.servers:
            expect(server.program.stop(signal.SIGINT) == 0, f"{server.name} did not stop cleanly")
        return figures


def read_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", default="build/release/bin", help="the folder of programs")
    for name, default in dict(rounds=100, seed=1, matches=6, players=2, workers=2).items():
        parser.add_argument(f"--{name}", type=int, default=default, help=f"default {default}")
    return parser.parse_args()


def run(rig, options):
    trial = Trial(rig, options)
    for number in range(options.rounds):
        trial.play_round(number)
    figures = trial.finish()
    print(f"{options.rounds} rounds: each of {options.matches} matches ran on exactly one server, "
          f"and all {figures['seated']} clients kept their seats")
    print("kills that left a record: " +
          ", ".join(f"{kind} {trial.remains[kind]}" for kind in KINDS))


def main():
    options = read_options()
    folder = pathlib.Path(tempfile.mkdtemp(prefix="juggler-move-"))
    print(f"seed {options.seed}")
    try:
        with Rig(options.programs, folder) as rig:
            run(rig, options)
    except (AssertionError, OSError, sqlite3.Error) as failure:
        sys.exit(f"failed: {failure}\nthe logs and the databases are in {folder}")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
