"""Storage, moves and scores as an operator meets them: real servers and players, over HTTP.

Run from the project's root, with SERVER_PROGRAM set to the path of juggler-server. The tests of
disks mount small ones of their own, and so run only after --own-mounts, which is for the inside of
a new mount namespace.
"""

import os
import re
import signal
import subprocess
import sys
import tempfile
import unittest
import urllib.request
from contextlib import suppress
from pathlib import Path

from browser import PATIENCE_SECONDS, Program, request, until

TOKEN = "a-token-for-the-tests-of-storage"
SKIPPED = 77
RULES = """
game.title = "Tally"
game.progress = true
game.high_scores = { visits = "highest", lap = "lowest" }

function game.join(player)
  local saved = player:load()
  saved.visits = (saved.visits or 0) + 1
  saved.bag = { "é", -2.5, true, { [7] = -1 } }
  player:save(saved)
  match:submit_score("visits", player, saved.visits)
  match:submit_score("lap", player, #player.name)
end
"""


class Server(Program):
    def await_ports(self):
        self.address = self.expect(r"listening on (\S+)\n")[1]
        self.url = "http://" + self.expect(r"http on (\S+)\n")[1]
        return self

    def api(self, method, route, body=None):
        headers = {"Authorization": f"Bearer {TOKEN}"}
        return request(method, f"{self.url}/api/{route}", body, headers)

    def matches(self):
        return {match["id"]: match for match in self.api("GET", "matches")["matches"]}

    def metric(self, series):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(f"{self.url}/metrics", None, PATIENCE_SECONDS) as page:
            return float(re.search(rf"\n{re.escape(series)} (\S+)", page.read().decode())[1])

    def await_metric(self, series, least):
        until(lambda: self.metric(series) >= least, lambda: f"{series}, in {self.output()}")

    def await_ticks(self, match):
        tick = self.matches()[match]["tick"]
        until(lambda: self.matches()[match]["tick"] > tick + 5, lambda: "ticks")

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(PATIENCE_SECONDS)


class ServersTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.game = self.folder / "tally é"
        self.game.mkdir()
        (self.game / "game.lua").write_text(RULES)
        (self.folder / "token").write_text(TOKEN)
        (self.folder / "secret").write_text("the-secret-of-this-fleet\n")
        self.secret = f"--fleet-secret-file={self.folder / 'secret'}"
        self.data = self.folder / "data"
        self.started = 0

    def launch(self, *flags):
        self.started += 1
        words = [os.environ["SERVER_PROGRAM"], "serve", self.game, "--bind=127.0.0.1", "--port=0"]
        words += ["--http=0", "--max-load=0", f"--token-file={self.folder / 'token'}", *flags]
        server = Server(self.folder / f"server-{self.started}", *words)
        self.addCleanup(server.kill)
        return server

    def serve(self, *flags):
        return self.launch(*flags).await_ports()

    def assert_refused(self, status, message, *flags):
        server = self.launch(*flags)
        self.assertEqual(server.process.wait(PATIENCE_SECONDS), status)
        self.assertRegex(server.output(), message)

    def join(self, server, name):
        flags = [server.address, f"--name={name}", "--seconds=600"]
        client = "docs/examples/client.py"
        player = Program(self.folder / name, sys.executable, "-u", client, *flags)
        self.addCleanup(player.kill)
        player.expect("seated")


class RoutesTest(ServersTest):
    def test_wrong_flags_are_refused(self):
        self.assert_refused(2, "needs --data", "--checkpoint-seconds=1")
        self.assert_refused(2, "needs --fleet-secret-file", "--drain-target=127.0.0.1")
        self.assert_refused(2, "--drain-target: ", self.secret, "--drain-target=127.0.0.1:x")
        self.assert_refused(1, "missing", f"--fleet-secret-file={self.folder / 'missing'}")

    def test_matches_and_scores_outlast_a_server_that_shares_its_folder_with_none(self):
        server = self.serve(f"--data={self.data}")
        self.assert_refused(1, re.escape(str(self.data)), f"--data={self.data}")
        game = "games/tally%20%C3%A9"
        self.assertEqual(server.api("GET", f"{game}/scores"), {"tables": []})
        self.join(server, "Marigold")
        self.join(server, "<b>")
        until(lambda: len(server.api("GET", f"{game}/progress")["players"]) == 2, server.output)
        before = server.matches()
        self.assertEqual(server.stop(), 0)
        self.assertNotIn("once the players have left", server.output())

        server = self.serve(f"--data={self.data}")
        self.assertEqual(server.matches().keys(), before.keys())
        self.assertEqual(server.metric("juggler_matches_restored_total"), len(before))
        lap, visits = server.api("GET", f"{game}/scores")["tables"]
        self.assertEqual((lap["lowest_wins"], visits["lowest_wins"]), (True, False))
        rows = [(row["name"], row["score"]) for row in lap["scores"]]
        self.assertEqual(rows, [("<b>", 3), ("Marigold", 8)])
        self.assertEqual(server.api("GET", f"{game}/scores/lap"), lap)
        page = server.api("GET", f"{game}/progress")
        first, second = page["players"]
        self.assertIsNone(page["next"])
        self.assertEqual(first["data"], {"visits": 1, "bag": ["é", -2.5, True, {"7": -1}]})
        page = server.api("GET", f"{game}/progress?after={first['key']}")
        self.assertEqual(page["players"], [second])
        self.assertIn("64 digits", server.api("GET", f"{game}/progress?after=1")["error"])
        self.assertIn("no score", server.api("GET", f"{game}/scores/'none")["error"])
        self.assertIn("lists its games", server.api("GET", "games/other/scores")["error"])
        self.assertIn("no such route", server.api("GET", f"games/{'g' * 256}/scores")["error"])

    def test_a_supervised_server_keeps_scores_but_no_matches(self):
        home = {"HOME": str(self.folder), "XDG_STATE_HOME": str(self.folder / "state")}
        words = [os.environ["SERVER_PROGRAM"], "serve", self.game, "--supervised", "--port=0"]
        words += ["--bind=127.0.0.1", "--http=0", "--max-load=0"]
        # The pipe stays open for as long as the server holds its other end too.
        os.mkfifo(self.folder / "pipe")
        words = ["sh", "-c", 'exec "$@" <>"$0"', self.folder / "pipe", *words]

        def play(name):
            server = Server(self.folder / name, "env", *map("=".join, home.items()), *words)
            self.addCleanup(server.kill)
            return server.await_ports()

        def tables(server):
            return request("GET", f"{server.url}/api/games/tally%20%C3%A9/scores")["tables"]

        first = play("first")
        self.join(first, "Marigold")
        scores = until(lambda: len(found := tables(first)) == 2 and found, first.output)
        play("meanwhile").expect("progress will not be kept")
        self.assertEqual(first.stop(), 0)
        second = play("second")
        self.assertEqual(tables(second), scores)
        self.assertEqual(request("GET", f"{second.url}/api/matches"), {"matches": []})

    def test_matches_move_by_each_route_and_on_sigterm(self):
        home = self.serve(self.secret, "--workers=2")
        away = self.serve(self.secret, f"--data={self.data}", f"--drain-target={home.address}")
        one, two, three = (home.api("POST", "matches")["id"] for _ in range(3))
        for body in {}, {"worker": 0, "target": away.address}:
            self.assertIn("either", home.api("POST", "move", body)["error"])
        self.assertIn("error", home.api("POST", f"matches/{one}/move", {"worker": 2}))
        self.assertIn("error", home.api("POST", "drain", {"target": "127.0.0.1:x"}))
        self.assertFalse(home.api("GET", "server")["draining"])

        other = 1 - home.matches()[one]["worker"]
        moved = home.api("POST", f"matches/{one}/move", {"worker": other})
        self.assertEqual(home.matches()[moved["id"]]["worker"], other)
        moved = home.api("POST", f"matches/{two}/move", {"target": away.address})
        self.assertNotIn(two, home.matches())
        away.await_ticks(moved["id"])
        self.assertEqual(home.api("POST", "move", {"target": away.address}), {"moving": 2})
        home.await_metric('juggler_moves_total{outcome="sent"}', 3)
        self.assertNotIn(three, home.matches())

        home.api("POST", "matches")
        self.assertTrue(home.api("POST", "drain", {"target": away.address})["draining"])
        until(lambda: not home.matches() and len(away.matches()) == 4, home.output)
        home.api("DELETE", "drain")
        self.assertEqual(away.stop(), 0)
        self.assertEqual(len(home.matches()), 4)
        self.assertEqual(self.serve(f"--data={self.data}").matches(), {})


class DisksTest(ServersTest):
    def setUp(self):
        super().setUp()
        self.data.mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=2m", "disk", self.data], check=True)
        self.addCleanup(subprocess.run, ["umount", self.data], check=True)
        self.flags = [f"--data={self.data}", "--checkpoint-seconds=0.1"]
        self.server = self.serve(*self.flags)
        self.match = self.server.api("POST", "matches")["id"]
        self.server.await_metric("juggler_checkpoints_total", 2)

    def fill(self):
        with suppress(OSError), (self.data / "filler").open("ab", buffering=0) as filler:
            while True:
                filler.write(bytes(4096))

    def assert_reported_and_survived(self, server, pattern):
        server.await_metric("juggler_storage_errors_total", 1)
        server.await_metric("juggler_storage_failing", 1)
        self.assertTrue(server.api("GET", "server")["storage"]["failing"])
        server.expect(pattern)
        server.await_ticks(self.match)

    def test_a_full_disk_is_reported_and_writing_goes_on_when_it_has_room(self):
        self.fill()
        self.assert_reported_and_survived(self.server, "full")
        self.server.kill()
        server = self.serve(*self.flags)
        self.assert_reported_and_survived(server, "full")
        (self.data / "filler").unlink()
        server.await_metric("juggler_checkpoints_total", 1)
        self.assertEqual(server.metric("juggler_storage_failing"), 0)
        self.assertEqual(server.metric("juggler_checkpoints_set_aside_total"), 0)

    def test_recordings_on_a_full_disk_are_cut_and_counted(self):
        server = self.serve(f"--record={self.data / 'films'}", "--record-size=1")
        server.api("POST", "matches")
        server.await_metric("juggler_recordings_stored_bytes", 1)
        self.assertEqual(len(list(self.data.glob("films/*.jgr"))), 1)
        self.fill()
        match = server.api("POST", "matches")["id"]
        server.await_metric("juggler_recording_errors_total", 1)
        server.await_ticks(match)

    def test_a_read_only_disk_is_reported_and_its_matches_go_on(self):
        self.server.kill()
        subprocess.run(["mount", "-o", "remount,bind,ro", self.data], check=True)
        server = self.serve(*self.flags)
        self.assert_reported_and_survived(server, "read-?only")
        self.assertEqual(server.stop(), 0)
        subprocess.run(["mount", "-o", "remount,bind,rw", self.data], check=True)
        self.serve(*self.flags).await_ticks(self.match)


def test_disks():
    namespace = ["unshare", "--map-root-user", "--mount"]
    if subprocess.run([*namespace, "true"], check=False).returncode != 0:
        return SKIPPED
    words = [*namespace, sys.executable, "-B", __file__, "--own-mounts"]
    return subprocess.run(words, check=False).returncode


if __name__ == "__main__":
    if sys.argv[1:] == ["--disks"]:
        sys.exit(test_disks())
    unittest.main(argv=[__file__, "DisksTest" if "--own-mounts" in sys.argv else "RoutesTest"])
