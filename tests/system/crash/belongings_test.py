"""What a match stores and records, before and after it moves between two real servers."""
import json
import os
import pathlib
import signal
import tempfile
import unittest

from rig import PATIENCE_SECONDS, Rig, Server, finish_load, wait_for

PLAYERS = 2

# A player's count of ticks stays equal to that in the state only if no save is lost or repeated.
RULES = """
game.max_players = 2
game.progress = true
game.high_scores = { ticks = "highest" }

function game.start() state.people = {} end

function game.join(player)
  local saved = player:load()
  player:save { joins = (saved.joins or 0) + 1, ticks = 0 }
  table.insert(state.people, { player = player, ticks = 0 })
end

function game.update()
  for _, person in ipairs(state.people) do
    local saved = person.player:load()
    assert(saved.ticks == person.ticks, "the saved data has changed")
    person.ticks, saved.ticks = person.ticks + 1, saved.ticks + 1
    person.player:save(saved)
    match:submit_score("ticks", person.player, person.ticks)
  end
end
"""


def read_progress(server):
    return {row["key"]: row["data"] for row in server.ask("/api/games/tally/progress")["players"]}


def read_scores(server):
    return {row["key"]: row["score"] for table in server.ask("/api/games/tally/scores")["tables"]
            for row in table["scores"]}


class BelongingsTest(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        game = self.folder / "tally"
        game.mkdir()
        (game / "game.lua").write_text(RULES)
        (self.folder / "secret").write_text("the secret of a fleet of two servers\n")
        self.rig = self.enterContext(Rig(os.environ["PROGRAMS"], self.folder, str(game)))

    def start(self, name):
        return Server(self.rig, name, f"--fleet-secret-file={self.folder / 'secret'}",
                      f"--record={self.folder / name}-recordings").start()

    def verify(self, name):
        [recording] = (self.folder / f"{name}-recordings").glob("*.jgr")
        program = self.rig.run(f"verify-{name}", "juggler-server", "verify", recording,
                               self.rig.game, "--json")
        self.assertEqual(program.process.wait(PATIENCE_SECONDS), 0, program.output())
        report = json.loads(program.output())
        self.assertFalse(report["cut"] or report["failed"] or report["skipped"], report)
        self.assertGreater(report["hashes"], 0)
        return report

    def test_progress_scores_and_recording_go_on_from_the_tick_of_the_move(self):
        old, new = self.start("old"), self.start("new")
        load = self.rig.start_load(old, 1, PLAYERS)
        keys = old.await_play(PLAYERS).keys()
        [match] = old.matches()
        old.ask(f"/api/matches/{match}/move", {"target": new.address})
        new.await_play(PLAYERS)
        wait_for("progress and scores on both servers", lambda: all(
            read(server).keys() == keys
            for read in (read_progress, read_scores) for server in (old, new)))
        wait_for("progress and scores to pass those that were left behind", lambda: all(
            read_progress(new)[key]["ticks"] > read_progress(old)[key]["ticks"] and
            read_scores(new)[key] > read_scores(old)[key] for key in keys))
        for key in keys:
            self.assertEqual(read_progress(new)[key]["joins"], 1)
        finish_load(load, PLAYERS)
        for server in (old, new):
            self.assertEqual(server.program.stop(signal.SIGINT), 0)
        first, second = self.verify("old"), self.verify("new")
        self.assertGreater(second["ticks"], 0)
        self.assertEqual(second["tick"] - second["ticks"], first["tick"])


if __name__ == "__main__":
    unittest.main()
