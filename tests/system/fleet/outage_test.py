"""A fleet whose sidecars, API server and gateways come late, fail and go."""
import signal
import unittest

from fleet_rig import FleetTest
from player import Refused
from rig import wait_for


class OutageTest(FleetTest):
    def await_ping(self, pod):
        before = pod.sidecar.pings
        wait_for("a ping", lambda: pod.sidecar.pings > before)

    def test_a_server_outlasts_a_sidecar_that_is_late_fails_and_restarts(self):
        self.add_gateway()
        pod = self.add_pod(2, "--idle-seconds=1000")
        pod.sidecar.is_failing = True
        pod.sidecar.start()
        wait_for("the server to try again", lambda: len(pod.sidecar.failed) >= 3)
        pod.sidecar.is_failing = False
        pod.await_state("Ready")
        leaver, _ = self.join(new=True), self.join(new=True)
        self.await_listing([1, 1])

        # The sidecar takes the removal of a value, and is gone before it has written that.
        pod.sidecar.delay_seconds = None
        leaver.leave()
        wait_for("the removal", lambda: pod.sidecar.list_changes)
        pod.sidecar.stop()
        pod.sidecar.delay_seconds = 0.1
        pod.sidecar.start()
        self.await_matches([1])
        self.await_ping(pod)
        states = [state["status"]["state"] for state in pod.record.history]
        self.assertEqual(set(states[states.index("Allocated"):]), {"Allocated"})
        self.finish()

    def test_a_server_shuts_down_when_it_has_stood_idle_but_not_while_it_is_spare(self):
        self.add_gateway()
        used, spare = self.add_ready_pods([2, 2], "--idle-seconds=1")
        player = self.join()
        self.await_listing([1])
        player.leave()
        used.await_end()
        self.await_ping(spare)
        self.assertEqual(spare.record.state, "Ready")
        self.finish()

    def test_play_goes_on_without_the_api_server_and_the_gateway(self):
        self.add_gateway()
        [pod] = self.add_ready_pods([4])
        self.api.contentions = 1
        self.join(new=True)
        self.assertEqual(self.api.contentions, 0)

        self.api.stop()
        with self.assertRaises(Refused) as caught:
            self.join(new=True)
        print("refused:", caught.exception)
        self.assertRegex(caught.exception.text, "(?i)try again")
        self.api.set_token("the-second-token")
        self.api.start()
        listings = self.api.listings
        wait_for("the gateway to use the new token", lambda: self.api.listings > listings)
        self.join(new=True)

        self.assertEqual(self.gateway.program.stop(signal.SIGTERM), 0)
        before = pod.matches()
        self.assertEqual(len(before), 2)
        wait_for("the matches to run on", lambda: all(
            pod.matches()[number]["tick"] > match["tick"] + 15 for number, match in before.items()))
        self.finish()


if __name__ == "__main__":
    unittest.main()
