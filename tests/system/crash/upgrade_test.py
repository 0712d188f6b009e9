"""The planned ways to replace a server, under load: a restart, and a hand-over."""
import os
import pathlib
import signal
import tempfile
import unittest

from rig import Rig, Server, finish_load, wait_for

MATCHES, PLAYERS = 3, 2
CLIENTS = MATCHES * PLAYERS


def parties(seats):
    """Who plays with whom, and as which player, whatever their matches' ids."""
    return {frozenset((key, seat[1]) for key, seat in seats.items() if seat[0] == match)
            for match, _ in seats.values()}


class UpgradeTest(unittest.TestCase):
    def setUp(self):
        folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.rig = self.enterContext(Rig(os.environ["PROGRAMS"], folder))
        (folder / "secret").write_text("the secret of a fleet of two servers\n")
        self.fleet = f"--fleet-secret-file={folder / 'secret'}"

    def test_restart_with_fewer_workers_keeps_every_seat_and_tick(self):
        server = Server(self.rig, "server", "--checkpoint-seconds=1000").start("--workers=2")
        load = self.rig.start_load(server, MATCHES, PLAYERS)
        seats = server.await_play(CLIENTS)
        before = server.matches()
        self.assertEqual(server.program.stop(signal.SIGTERM), 0)
        server.start("--workers=1")
        for number, match in server.matches().items():
            self.assertGreaterEqual(match["tick"], before[number]["tick"])
        self.assertEqual(server.await_play(CLIENTS), seats)
        finish_load(load, CLIENTS)

    def test_restart_migrates_under_changed_rules_and_what_follows_verifies(self):
        game = self.rig.game = self.rig.folder / "tally"
        game.mkdir()
        rules = game / "game.lua"
        rules.write_text("function game.start() state.version = 1 end")
        tapes = self.rig.folder / "tapes"
        server = Server(self.rig, "server").start()
        load = self.rig.start_load(server, 1, PLAYERS)
        seats = server.await_play(PLAYERS)
        server.program.stop(signal.SIGTERM)
        rules.write_text("""
            function game.engine_migrate() print("from " .. state.version); state.version = 2 end
            function game.update() assert(state.version == 2) end""")
        server.start(f"--record={tapes}")
        self.assertEqual(server.await_play(PLAYERS), seats)
        finish_load(load, PLAYERS)
        server.program.stop(signal.SIGTERM)
        self.assertEqual(server.program.output().count("from 1"), 1)
        [tape] = tapes.iterdir()
        verify = self.rig.run("verify", "juggler-server", "verify", tape, game)
        verify.await_text("agree")
        self.assertEqual(verify.process.wait(), 0)

    def test_load_joins_afresh_when_the_matches_are_gone(self):
        server = Server(self.rig, "server").start()
        load = self.rig.start_load(server, MATCHES, PLAYERS)
        server.program.stop()
        for file in server.data.glob("juggler.db*"):
            file.unlink()
        server.start().await_play(CLIENTS)
        finish_load(load, CLIENTS, seats_lost=CLIENTS)

    def test_clients_follow_their_matches_and_later_reconnect_to_the_new_server(self):
        old = Server(self.rig, "old", self.fleet).start()
        new = Server(self.rig, "new", self.fleet, "--workers=2").start()
        resident = new.ask("/api/matches", {})["id"]
        load = self.rig.start_load(old, MATCHES, PLAYERS)
        seats = old.await_play(CLIENTS)
        self.assertIn(resident, old.matches())  # So one of them needs another id.

        old.ask("/api/move", {"target": new.address})
        wait_for("the old server to be empty", lambda: not old.matches())
        moved = new.await_play(CLIENTS)
        self.assertEqual(parties(moved), parties(seats))
        self.assertEqual(len(new.matches()), MATCHES + 1)

        old.program.stop()
        new.program.stop()
        old.start()
        new.start()
        self.assertEqual(new.await_play(CLIENTS), moved)
        self.assertEqual(old.matches(), {})
        figures = finish_load(load, CLIENTS)
        self.assertGreaterEqual(figures["redirects"], CLIENTS)

    def test_server_that_is_told_to_stop_hands_its_matches_to_its_drain_target(self):
        new = Server(self.rig, "new", self.fleet).start()
        old = Server(self.rig, "old", self.fleet, f"--drain-target={new.address}").start()
        load = self.rig.start_load(old, MATCHES, PLAYERS)
        seats = old.await_play(CLIENTS)
        self.assertEqual(old.program.stop(signal.SIGTERM), 0)
        self.assertEqual(parties(new.await_play(CLIENTS)), parties(seats))
        figures = finish_load(load, CLIENTS)
        print(f"the longest gap between snapshots was {figures['snapshot_gap_ms_max']} ms")


if __name__ == "__main__":
    unittest.main()
