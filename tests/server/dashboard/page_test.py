"""The dashboard in real Chromium, at the real server, with real players.

Run from the project's root, with SERVER_PROGRAM set to the path of juggler-server.
"""

import os
import re
import signal
import sys
import tempfile
import unittest
from pathlib import Path

from browser import ENTER, ESCAPE, PROXIED_HOST, TAB, Browser, Program, request, until

TOKEN = "a-token-for-the-tests-of-the-page"
HTML_NAME = "<img src=x onerror=alert(1)>"
HTML_REASON = "</td><b>rude</b> &amp; loud"
SCORING_RULES = """
game.high_scores = { coins = "highest" }
function game.join(player) match:submit_score("coins", player, 12) end
"""

# The places on a canvas that have one of the page's colours.
PAINTED = """(async (id, name) => {
  const canvas = document.getElementById(id);
  const pen = canvas.getContext("2d");
  pen.fillStyle = (await import("./dashboard/dom.js")).colour(name);
  const wanted = pen.fillStyle.match(/\\w\\w/g).map(pair => parseInt(pair, 16));
  const {data} = pen.getImageData(0, 0, canvas.width || 1, canvas.height);
  const places = [];
  for (let i = 0; i < data.length; i += 4) {
    if (data[i + 3] > 100 && wanted.every((part, c) => Math.abs(part - data[i + c]) < 8)) {
      places.push([i / 4 % canvas.width / canvas.width, i / 4 / canvas.width / canvas.height]);
    }
  }
  return places;
})(...arguments)"""


class PageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = cls.enterClassContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        cls.page = Browser(Path(folder))
        cls.addClassCleanup(cls.page.close)

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "token").write_text(TOKEN + "\n")
        self.serve()
        self.page.resize(1280, 900)
        self.page.open(self.url)
        self.page.expect("#status", "Ready")

    def tearDown(self):
        self.page.evaluate("sessionStorage.clear()")
        self.page.open("about:blank")
        self.assertEqual(self.page.errors(), [])  # Breaches of the security policy are among them.

    def start(self, name, *words):
        program = Program(self.folder / name, *words)
        self.addCleanup(program.kill)
        return program

    def serve(self, http="127.0.0.1:0", games=("games/spaceship", "games/arena")):
        flags = ["--bind=127.0.0.1", "--port=0", "--workers=2", "--max-load=0", f"--http={http}"]
        flags.append(f"--token-file={self.folder / 'token'}")
        self.server = self.start("server", os.environ["SERVER_PROGRAM"], "serve", *games, *flags)
        self.address = self.server.expect(r"listening on (\S+)\n")[1]
        self.http = self.server.expect(r"http on (\S+)\n")[1]
        self.url = f"http://{self.http}/"

    def api(self, method, route, body=None):
        return request(method, f"{self.url}api/{route}", body, {"Authorization": f"Bearer {TOKEN}"})

    def join(self, name, home="player", game="spaceship"):
        flags = [self.address, f"--name={name}", f"--game={game}", "--seconds=600"]
        return self.start(home, sys.executable, "-u", "docs/examples/client.py", *flags)

    def enter_token(self):
        self.page.click("#token-switch")
        self.page.type("#token", f" {TOKEN} {ENTER}")
        self.page.expect("#token-switch", "Forget")

    def painted(self, canvas, colour):
        return until(
            lambda: self.page.evaluate(PAINTED, canvas, colour), lambda: f"{colour} on {canvas}"
        )

    def test_a_player_whose_name_is_html_is_shown_kicked_and_banned_as_text(self):
        page = self.page
        player = self.join(HTML_NAME)
        self.enter_token()
        page.click("#matches button")
        page.expect("#players td", HTML_NAME)
        page.expect("#players td", "127.0.0.1")
        until(lambda: re.match(r"sent [1-9]", page.texts("#sent")[0]), lambda: "traffic")
        self.painted("traffic-plot", "blue")
        self.painted("tick-plot", "amber")

        page.click("#players [value=kick]")
        page.expect("#remove-title", f"Kick {HTML_NAME}?")
        page.type("#reason", "take a break" + ENTER)
        player.expect("take a break")
        page.expect("#notice", f"Kicked {HTML_NAME}.")

        player = self.join(HTML_NAME, "second")
        player.expect("seated")
        (match,) = [m for m in self.api("GET", "matches")["matches"] if m["players"]]
        page.open(f"{self.url}#match={match['id']}")
        page.command("/refresh")  # The token and the choice outlast it.
        page.click("#players [value=ban]:not([hidden])")
        page.type("#reason", HTML_REASON + ENTER)
        player.expect("rude")
        page.expect("#bans td")
        self.assertEqual(
            page.texts("#bans td"), [HTML_NAME, "key and 127.0.0.1", HTML_REASON, "Lift"]
        )
        self.assertEqual(page.evaluate("document.querySelectorAll('img[src=x], b')"), [])

        page.click("#bans button")
        page.expect("#bans-none")
        self.assertEqual(self.api("GET", "bans"), {"bans": []})

    def test_a_match_is_created_watched_paused_and_ended(self):
        page = self.page
        self.enter_token()
        page.click("#create")
        page.type("#bots", "9999" + ENTER)
        page.expect("#notice.problem", "bots")

        page.click("#create")
        page.type("#game", "arena")
        page.command(page.find("#bots") + "/clear")
        page.click("#private")
        page.type("#bots", "2" + ENTER)
        page.expect("#match-about", "arena")
        (match,) = self.api("GET", "matches")["matches"]
        page.expect("#match-about", f"code {match['code']}")
        self.assertEqual(page.texts("#players td:nth-child(2)"), ["bot", "bot"])
        self.assertEqual(page.texts("#players button"), [])
        first = self.painted("plan", "blue")
        until(lambda: self.painted("plan", "blue") != first, lambda: "the bodies to move")

        page.click("#pause")
        page.expect("#matches td", "paused")
        page.expect("#plan-about", f"Tick {self.api('GET', 'matches')['matches'][0]['tick']} ")
        page.expect("#pause", "Resume")
        page.click("#pause")
        page.expect("#matches td", "running")

        page.type("#matches-filter", "SPACE")
        page.expect("#matches-none", "filter")
        page.resize(360, 700, mobile=True)
        self.assertEqual(page.evaluate("document.documentElement.scrollWidth"), 360)

        page.click("#end")
        page.click("#confirm .cancel")
        self.assertEqual(len(self.api("GET", "matches")["matches"]), 1)
        page.click("#end")
        page.click("#confirm-yes")
        page.expect("#no-match", "has ended")
        self.assertEqual(self.api("GET", "matches"), {"matches": []})
        loaded = page.evaluate("performance.getEntriesByType('resource').map(e => e.name)")
        self.assertEqual({name[: len(self.url)] for name in loaded}, {self.url})

    def test_a_match_is_moved_and_scores_are_shown_as_text(self):
        page = self.page
        (self.folder / "tally").mkdir()
        (self.folder / "tally/game.lua").write_text(SCORING_RULES)
        self.server.kill()
        self.serve(self.http, [self.folder / "tally"])
        self.join(HTML_NAME, game="tally").expect("seated")
        page.expect("#scores td", HTML_NAME)
        self.assertEqual(page.texts("#scores td"), ["coins", "1", HTML_NAME, "12"])

        self.enter_token()
        page.click("#move-all")
        page.type("#move-target", self.address + ENTER)
        page.expect("#notice.problem", "secret")
        other = 1 - self.api("GET", "matches")["matches"][0]["worker"]
        page.click("#matches button")
        page.click("#move")
        page.type("#move-place", f"Worker {other}")
        page.click("#move-yes")
        page.expect("#match-about", f"worker {other}")

    def test_the_keyboard_drains_and_a_change_waits_for_the_right_token(self):
        page = self.page
        page.press(TAB, ENTER)
        page.expect("#confirm-question", "Drain")
        page.press(TAB, ENTER)
        page.type("#token", "wrong ✓" + ENTER)
        page.expect("#token-problem", "not the token")
        page.press(ESCAPE)
        self.assertFalse(self.api("GET", "server")["draining"])

        page.press(ENTER, TAB, ENTER)  # The focus is back on Drain.
        page.type("#token", TOKEN + ENTER)
        page.expect("#status", "Drained")
        page.press(ENTER)
        page.expect("#status", "Ready")

    def test_it_says_when_the_server_is_gone_and_picks_up_a_new_one(self):
        self.enter_token()
        self.server.process.send_signal(signal.SIGTERM)
        self.assertEqual(self.server.process.wait(60), 0)
        self.page.expect("#status", "Unreachable")
        (self.folder / "token").write_text("another-" + TOKEN)
        self.serve(self.http)
        self.page.expect("#status", "Ready")
        self.page.expect("#token-switch", "Enter token")
        self.assertEqual(self.page.texts("#trouble"), [])

    def test_it_asks_for_the_token_where_reading_needs_it(self):
        # Behind a proxy the host has a name, and the server treats reads as off loopback.
        self.page.open(self.url.replace("127.0.0.1", PROXIED_HOST))
        self.page.expect("#status", "Locked")
        self.assertEqual(self.page.texts("#board"), [])
        self.page.type("#token", TOKEN + ENTER)
        self.page.expect("#match-count", "0 of")
        self.page.click("#token-switch")
        self.page.expect("#status", "Locked")
        self.assertEqual(self.page.texts("#board"), [])

    def test_rates_plans_and_long_lists_are_true_to_their_numbers(self):
        def run(module, call, *arguments):
            return self.page.evaluate(
                f"import('./dashboard/{module}.js').then(m => {call})", *arguments
            )

        def reading(seconds, counts, total, sent):
            ticks = {"bounds_seconds": [0.001, 0.002, 0.004], "counts": counts}
            ticks.update(count=sum(counts), sum_seconds=total)
            totals = {"bytes_out": sent, "bytes_in": sent / 4}
            return {"uptime_seconds": seconds, "tick_time": ticks, "totals": totals}

        readings = reading(10, [0, 0, 50, 9], 1, 800), reading(12, [90, 9, 51, 9], 1.125, 4800)
        self.assertEqual(
            run("readings", "m.ratesBetween(...arguments)", *readings),
            {"meanMs": 1.25, "slowMs": 2, "sent": 2000, "received": 500},
        )

        ball = {"state": "dynamic", "radius": 5, "points": [10, 90]}
        stray = {**ball, "points": [1e6, 0]}
        plan = {"tick": 7, "width": 100, "height": 100, "cut": True, "bodies": [ball, ball, stray]}
        self.page.evaluate("document.body.appendChild(document.createElement('canvas')).id = 'x'")
        self.assertEqual(
            run("plan", "m.drawPlan(document.getElementById('x'), arguments[0])", plan),
            "Tick 7 · 3 shapes · 1 beyond the edge · more are left out",
        )
        self.assertTrue(all(x < 0.5 and y < 0.25 for x, y in self.painted("x", "blue")))

        match = {"game": "g", "state": "running", "players": 0, "bots": 0, "tick": 0}
        shown = "[matches.rows.length, document.getElementById('matches-more').textContent]"
        self.assertEqual(
            run("lists", f"(m.showMatches(arguments[0]), {shown})",
                [{**match, "id": i} for i in range(1000)]),
            [200, "And 800 more: use the filter to find one."],
        )


if __name__ == "__main__":
    unittest.main()
