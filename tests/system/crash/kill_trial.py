#!/usr/bin/env python3
"""Kills a loaded server again and again, and checks what comes back. See docs/trials.md."""
import argparse
import contextlib
import pathlib
import random
import re
import shutil
import signal
import sqlite3
import statistics
import sys
import tempfile
import time

from rig import PATIENCE_SECONDS, Rig, Server, expect, finish_load, wait_for

CHECKPOINT_SECONDS = 0.25
NEWEST = "SELECT match_id, max(tick) FROM checkpoints GROUP BY match_id"
MOMENTS = ["write", "play", "return", "write", "play", "start"]


def read_database(server):
    """{match: newest tick}. It reads a copy, so that the server has to do its own recovery."""
    with tempfile.TemporaryDirectory() as folder:
        for name in ("juggler.db", "juggler.db-wal"):
            if (server.data / name).exists():
                shutil.copy(server.data / name, folder)
        with contextlib.closing(sqlite3.connect(f"{folder}/juggler.db")) as database:
            verdict = database.execute("PRAGMA integrity_check").fetchall()
            expect(verdict == [("ok",)], f"the database is damaged: {verdict}")
            expect(not database.execute("SELECT 1 FROM set_aside").fetchall(),
                   "a checkpoint was set aside")
            return dict(database.execute(NEWEST))


def read_live_database(server):
    address = f"file:{server.data}/juggler.db?mode=ro"
    with contextlib.closing(sqlite3.connect(address, uri=True)) as database:
        return dict(database.execute(NEWEST))


def await_write(server):
    """Returns as the write-ahead log changes. It spins, since a write is soon over."""
    def stamp():
        status = (server.data / "juggler.db-wal").stat()
        return status.st_mtime_ns, status.st_size
    before, deadline = stamp(), time.monotonic() + PATIENCE_SECONDS
    while stamp() == before:
        expect(time.monotonic() < deadline, "the server writes nothing")


class Trial:
    def __init__(self, rig, options):
        self.random = random.Random(options.seed)
        self.clients = options.matches * options.players
        self.server = Server(rig, "server", f"--checkpoint-seconds={CHECKPOINT_SECONDS}",
                             f"--workers={options.workers}").start()
        self.load = rig.start_load(self.server, options.matches, options.players)
        self.seats = self.server.await_play(self.clients)
        self.stored = self.await_checkpoints()
        self.pauses = []
        self.killed_at = None

    def await_checkpoints(self):
        """Waits until what is now being played, seats and all, has reached the disk."""
        played = self.server.matches()

        def find():
            stored = read_live_database(self.server)
            return all(stored.get(match, 0) > played[match]["tick"] for match in played) and stored
        return wait_for("a new checkpoint of every match", find)

    def await_players(self):
        expect(self.server.await_play(self.clients, ticks=1) == self.seats, "seats have changed")
        if self.killed_at:
            self.pauses.append(time.monotonic() - self.killed_at)

    def await_moment(self, moment):
        if moment == "start":  # While it recovers the database and restores.
            self.kill()
            self.server.launch()
            time.sleep(self.random.uniform(0, 0.05))
        elif moment == "return":  # While clients are on their way back.
            time.sleep(self.random.uniform(0, 0.9))
        else:
            self.await_players()
            self.stored = self.await_checkpoints()
            time.sleep(self.random.uniform(0, CHECKPOINT_SECONDS))
            if moment == "write":
                await_write(self.server)
            self.killed_at = time.monotonic()
            return
        self.killed_at = None

    def kill(self):
        status = self.server.program.stop(signal.SIGKILL)
        expect(status == -signal.SIGKILL, f"the server had already ended, with {status}")

    def play_round(self, moment):
        self.await_moment(moment)
        self.kill()
        newest = read_database(self.server)
        expect(newest.keys() == self.stored.keys() and
               all(newest[match] >= tick for match, tick in self.stored.items()),
               f"checkpoints were lost: {self.stored} became {newest}")
        self.stored = newest
        self.server.start()
        wait_for("every match", lambda: self.server.matches().keys() == newest.keys())
        log = self.server.program.output()
        restored = {int(match): int(tick) for match, tick in
                    re.findall(r"restored match (\d+).*?tick (\d+)", log)}
        expect(restored == newest, f"restored {restored}, but the newest were {newest}")
        expect(all(match["tick"] >= newest[number]
                   for number, match in self.server.matches().items()),
               f"a match runs from before its newest checkpoint, of {newest}")

    def finish(self):
        self.await_players()
        self.server.await_play(self.clients)
        figures = finish_load(self.load, self.clients)
        expect(self.server.program.stop(signal.SIGINT) == 0, "the server did not stop cleanly")
        return figures


def read_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", default="build/release/bin", help="the folder of programs")
    parser.add_argument("--game", default="games/arena", help="one whose matches do not finish")
    for name, default in dict(rounds=100, seed=1, matches=10, players=4, workers=2).items():
        parser.add_argument(f"--{name}", type=int, default=default, help=f"default {default}")
    return parser.parse_args()


def run(rig, options):
    trial = Trial(rig, options)
    for number in range(options.rounds):
        moment = MOMENTS[number % len(MOMENTS)]
        print(f"round {number + 1}: {moment}", flush=True)
        trial.play_round(moment)
    figures = trial.finish()
    print(f"{options.rounds} rounds: {options.matches} matches were back at their newest "
          f"checkpoints each time, and {figures['seated']} of {trial.clients} clients are seated")
    if trial.pauses:
        print(f"from a kill until all were back: median {statistics.median(trial.pauses):.2f} s, "
              f"longest {max(trial.pauses):.2f} s")


def main():
    options = read_options()
    folder = pathlib.Path(tempfile.mkdtemp(prefix="juggler-kill-"))
    print(f"seed {options.seed}")
    try:
        with Rig(options.programs, folder, options.game) as rig:
            run(rig, options)
    except (AssertionError, OSError, sqlite3.Error) as failure:
        sys.exit(f"failed: {failure}\nthe logs and the database are in {folder}")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
