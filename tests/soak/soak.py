"""Plays every bundled game on one server for a long time, while players and matches come and go.

It fails if a mirror is wrong, a client is lost, the server logs an error, or anything grows.
docs/trials.md gives the method.
"""

import argparse
import itertools
import json
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from programs import PATIENCE_SECONDS, WORKERS, Server, SoakError, Tester
from weights import PARTS, Weight, judge, weigh

ROUND_SECONDS = 2
VISITORS = 2
VISIT_SECONDS = 4
# A shorter run is still warming up when it ends.
MEMORY_MINUTES_MIN = 10
POOR_NETWORK = ["--lag=80", "--jitter=20", "--loss=3"]
SUMMED = ("clients", "churned", "redirects", "checksums")
LOSSES = ("mismatches", "refused", "dropped")
COUNTERS = ("matches_started", "checkpoints", "recordings", "recordings_removed", "seats_expired")
MISHAPS = ("rule_errors", "checkpoints_failed", "storage_errors", "recordings_cut")


class Soak:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.random = random.Random(options.seed)
        self.server = Server(options.programs, folder, options.seed, options.minutes)
        self.games: list[str] = []
        self.residents: list[Tester] = []
        self.visitors: list[Tester] = []
        self.visits = itertools.count()
        self.totals: Counter[str] = Counter()
        self.server_weights: list[Weight] = []
        self.tester_weights: list[Weight] = []
        self.faults: list[str] = []

    def start_residents(self) -> None:
        """A match of each game that lasts throughout, so that what a match leaks adds up."""
        seconds = self.options.minutes * 60 + PATIENCE_SECONDS
        for game in self.games:
            flags = ["--players=2", "--churn=0.3", f"--seconds={seconds}"]
            self.residents.append(Tester(self.options.programs, self.server, game, game, flags))
            self.residents[-1].await_play()

    def turn_visitors(self) -> None:
        """Brief matches of each game in turn; some on a poor network, and some that vanish."""
        for visitor in [v for v in self.visitors if v.process.poll() is not None]:
            self.visitors.remove(visitor)
            self.collect(visitor)
        if self.visitors and self.random.random() < 0.05:
            vanishing = self.visitors.pop(0).process
            vanishing.kill()
            vanishing.wait()
        if len(self.visitors) < VISITORS:
            visit = next(self.visits)
            game = self.games[visit % len(self.games)]
            flags = ["--players=3", "--churn=1", f"--seconds={VISIT_SECONDS}"]
            flags += POOR_NETWORK if visit % 3 == 0 else []
            self.visitors.append(
                Tester(self.options.programs, self.server, game, f"visit-{visit}", flags))

    def operate(self) -> None:
        """What an operator's dashboard asks, and now and then does."""
        self.server.metrics()
        matches = self.server.ask("/api/matches").get("matches")
        if not matches:
            return
        match = self.random.choice(matches)
        path = f"/api/matches/{match['id']}"
        for route in (path, f"{path}/bodies", f"/api/games/{match['game']}/scores"):
            self.server.ask(route)
        # The oldest are left alone, since a move builds a match afresh, and would hide a leak.
        if movable := matches[len(self.residents) :]:
            self.move(self.random.choice(movable))
        if self.random.random() < 0.1:
            self.end_kept_match()
            self.server.ask("/api/matches", {"game": match["game"]})

    def move(self, match: dict[str, Any]) -> None:
        target = {"worker": (match["worker"] + 1) % WORKERS}
        self.totals["moves"] += bool(self.server.ask(f"/api/matches/{match['id']}/move", target))

    def end_kept_match(self) -> None:
        for match in self.server.ask("/api/matches").get("matches", []):
            if match["kept"]:
                self.server.ask(f"/api/matches/{match['id']}", method="DELETE")

    def collect(self, tester: Tester) -> None:
        figures = tester.figures()
        self.totals.update({key: figures.get(key, 0) for key in SUMMED + LOSSES})
        self.totals[f"checksums of {tester.game}"] += figures.get("checksums", 0)
        # Those that last throughout are ended by a signal, which they count as a failure.
        ended = tester in self.residents and figures.get("reason") == "interrupted"
        if tester.process.returncode != 0 and not ended:
            self.faults.append(f"{tester.name} ({tester.game}) exited with "
                               f"{tester.process.returncode}: {figures.get('reason', tester.log)}")
        else:
            tester.output.unlink()
            tester.log.unlink()

    def take_weights(self) -> None:
        for process in [self.server.process] + [tester.process for tester in self.residents]:
            if process.poll() is not None:
                raise SoakError(f"{process.args!r} ended early, with {process.returncode}")
        self.server_weights.append(weigh(self.server.process.pid))
        testers = [weigh(tester.process.pid) for tester in self.residents]
        self.tester_weights.append(Weight(sum(w.resident_mib for w in testers),
                                          sum(w.files for w in testers),
                                          sum(w.threads for w in testers)))

    def play(self) -> None:
        start = time.monotonic()
        minutes_told = 0
        while (minutes := (time.monotonic() - start) / 60) < self.options.minutes:
            time.sleep(ROUND_SECONDS)
            self.take_weights()
            self.turn_visitors()
            self.operate()
            if int(minutes) > minutes_told:
                minutes_told, weight = int(minutes), self.server_weights[-1]
                print(f"soak: minute {minutes_told}, {weight.resident_mib:.1f} MiB, {weight.files} "
                      f"files, {len(self.faults)} faults", file=sys.stderr)

    def empty_server(self, idle: Weight) -> None:
        """With everyone gone, it must hold no match, no client and no more files than at first."""
        for tester in self.residents:
            tester.process.send_signal(signal.SIGINT)
        for tester in self.residents + self.visitors:
            self.collect(tester)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            self.end_kept_match()
            state = self.server.ask("/api/server")
            time.sleep(1)  # For the server to close that request's socket.
            left = {"matches": state["matches"], "clients": state["clients"],
                    "files": max(0, weigh(self.server.process.pid).files - idle.files)}
            if not any(left.values()):
                return
            if time.monotonic() > deadline:
                self.faults.append(f"the empty server still holds {left}")
                return

    def stop_server(self) -> None:
        metrics = self.server.metrics()
        for name in COUNTERS + MISHAPS:
            self.totals[name] = int(metrics[f"juggler_{name}_total"])
        self.server.process.terminate()
        if self.server.process.wait(PATIENCE_SECONDS) != 0:
            self.faults.append(f"the server exited with {self.server.process.returncode}")
        # A sanitizer's report is the only thing there that is not JSON.
        errors = [line for line in self.server.log.read_text().splitlines()
                  if not line.startswith("{") or json.loads(line)["level"] == "error"]
        self.faults += [f"the server logged: {line}" for line in errors[:10]]

    def run(self) -> None:
        self.games = [game["name"] for game in self.server.ask("/api/server")["games"]]
        time.sleep(1)
        idle = weigh(self.server.process.pid)
        if not self.options.sanitized:  # It is too slow for all games at once.
            self.start_residents()
        self.play()
        self.empty_server(idle)
        self.stop_server()

    def report(self) -> None:
        if len(self.server_weights) < PARTS:
            raise SoakError("the machine was too slow for enough readings; give more --minutes")
        print(f"{self.options.minutes} minutes, seed {self.options.seed}; medians of each sixth:")
        memory = self.options.minutes >= MEMORY_MINUTES_MIN and not self.options.sanitized
        self.faults += judge("server", self.server_weights, memory)
        if self.residents:
            self.faults += judge("testers", self.tester_weights, memory)
        if not memory:
            print(f"Memory is judged only in {MEMORY_MINUTES_MIN} minutes or more, unsanitized.")
        for name, count in self.totals.items():
            print(f"{name.replace('_', ' '):28}{count:8}")
        self.faults += [f"{self.totals[name]} {name}" for name in MISHAPS + LOSSES
                        if self.totals[name]]
        needed = [f"checksums of {game}" for game in self.games]
        needed += ["churned", "moves", "redirects", "checkpoints", "recordings"]
        self.faults += [f"there were no {name}" for name in needed if not self.totals[name]]

    def end_processes(self) -> None:
        for process in [t.process for t in self.residents + self.visitors] + [self.server.process]:
            process.kill()
            process.wait()


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev soak [--threads]", description=__doc__)
    parser.add_argument("--minutes", type=int, default=30, help="how long (%(default)s)")
    parser.add_argument("--seed", type=int, default=1, help="of the matches and the schedule")
    parser.add_argument("--programs", type=Path, default=Path("build/release/bin"),
                        help="the folder of juggler-server and juggler-load")
    parser.add_argument("--sanitized", action="store_true",
                        help="they have a sanitizer: play only brief matches, and judge no memory")
    options = parser.parse_args()
    if options.minutes < 1:
        parser.error("--minutes must be 1 or more")
    for name in ("juggler-server", "juggler-load"):
        if not shutil.which(options.programs.absolute() / name):
            parser.error(f"{options.programs} has no {name}; build it, or give other --programs")
    if not Path("/proc/self/statm").exists():
        parser.error("the soak reads Linux's /proc")
    return options


def main() -> int:
    options = read_options()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    folder = Path(tempfile.mkdtemp(prefix="juggler-soak-"))
    soak = Soak(options, folder)
    try:
        soak.run()
        soak.report()
    except (SoakError, subprocess.TimeoutExpired, KeyboardInterrupt) as error:
        soak.faults.append(str(error) or "interrupted")
    finally:
        soak.end_processes()
    for fault in soak.faults:
        print(f"FAULT: {fault}")
    if soak.faults:
        print(f"The soak failed. Its logs and recordings are in {folder}")
        return 1
    shutil.rmtree(folder)
    print("The soak passed.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
