"""A rolling update of a fleet, while juggler-load plays through its gateway."""
import signal
import unittest

from fleet_rig import FleetTest
from rig import finish_load, wait_for

MATCHES, PLAYERS, CAPACITY = 3, 2, 2


class UpdateTest(FleetTest):
    def await_parties(self, counts):
        """Returns the keys and player ids of each match, once all are playing."""
        self.await_matches(counts)
        parties = []
        for pod, count in zip(self.pods, counts):
            seats = pod.await_play(count * PLAYERS, ticks=5) if count else {}
            for wanted in {match for match, _ in seats.values()}:
                parties.append(sorted((key, player) for key, (match, player) in seats.items()
                                      if match == wanted))
        return sorted(parties)

    def test_matches_fill_one_server_first_and_outlive_two_servers(self):
        self.rig.game = "games/arena"
        self.add_gateway()
        first, second, third = self.add_ready_pods([CAPACITY] * 3)
        load = self.rig.run("load", "juggler-load", self.gateway.address, f"--matches={MATCHES}",
                            f"--players={PLAYERS}", "--settle=0", "--seconds=1000000", "--json")
        load.await_text("measuring")
        parties = self.await_parties([2, 1, 0])
        self.assertEqual(third.record.state, "Ready")
        values = sorted(first.record.values + second.record.values)

        first.record.set_label("retiring", "true")
        first.await_end()
        # A move that is slow enough to fail is tried elsewhere, so either may now be the full one.
        if len(third.matches()) == CAPACITY:
            second, third = self.pods[1:] = third, second
        self.assertEqual(self.await_parties([0, 2, 1]), parties)

        # There is room for only one of these two, so the other plays on until a server is added.
        asked = len(self.api.allocations)
        second.record.delete()
        second.program.process.send_signal(signal.SIGTERM)
        wait_for("a match to find no room",
                 lambda: any(not server for _, server in self.api.allocations[asked:]))
        self.assertEqual(self.await_parties([0, 1, 2]), parties)
        [fourth] = self.add_ready_pods([CAPACITY])
        self.assertEqual(self.await_parties([0, 0, 2, 1]), parties)
        self.assertEqual(second.program.process.wait(60), 0)

        self.assertEqual(sorted(third.record.values + fourth.record.values), values)
        self.assertGreaterEqual(finish_load(load, MATCHES * PLAYERS)["redirects"], 4 * PLAYERS)
        self.finish()


if __name__ == "__main__":
    unittest.main()
