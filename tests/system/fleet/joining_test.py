"""What a player gets from a fleet's one address."""
import signal
import unittest

import client
from fleet_rig import FleetTest
from player import Player, Refused
from rig import wait_for

NO_SUCH_MATCH, SERVER_FULL, WRONG_PASSWORD, BAD_TICKET, TOO_MANY = 3, 5, 8, 9, 10


class JoiningTest(FleetTest):
    def refusal(self, action, *arguments, **wish):
        with self.assertRaises(Refused) as caught:
            action(*arguments, **wish)
        print("refused:", caught.exception)
        return caught.exception

    def test_quick_join_fills_matches_then_servers_and_then_says_that_there_is_no_room(self):
        self.add_gateway()
        first, second = self.add_ready_pods([2, 1])
        first.record.set_state("Allocated")  # So that it comes first, though it has more room.
        players = [self.join() for _ in range(6)]
        seats = [(player.seat.port, player.seat.match) for player in players]
        self.assertEqual(seats[0::2], seats[1::2])
        self.assertEqual([port for port, _ in seats[0::2]], [first.port, first.port, second.port])
        self.await_matches([2, 1])

        refusal = self.refusal(self.join)
        self.assertEqual(refusal.reason, SERVER_FULL)
        self.assertRegex(refusal.text, "full|no room")
        load = self.rig.run("load", "juggler-load", self.gateway.address, "--matches=1")
        self.assertEqual(load.process.wait(60), 1)
        self.assertIn(refusal.text, load.output())

        # A gateway that has seen none of this finds the seat that comes free.
        self.await_listing([2, 2, 2])
        players[2].leave()
        self.gateway.program.stop(signal.SIGKILL)
        self.gateway = self.add_gateway()
        self.await_listing([1, 2, 2])
        newcomer = self.join()
        self.assertEqual((newcomer.seat.port, newcomer.seat.match), seats[2])
        self.finish()

    def test_a_code_works_at_any_gateway_and_after_its_match_has_moved(self):
        self.add_gateway()
        other = self.add_gateway()
        old, new = self.add_ready_pods([2, 2])
        host = self.join(private=True)
        code = host.seat.code
        guest = self.join(other, code=f"{code[:3]}-{code[3:]}".lower())
        self.assertEqual(guest.seat, host.seat)
        self.assertEqual(host.seat.port, old.port)
        guest.leave()
        wrong = code[:-1] + ("B" if code.endswith("C") else "C")
        self.assertEqual(self.refusal(self.join, other, code=wrong).reason, NO_SUCH_MATCH)

        old.record.set_label("retiring", "true")
        old.await_end()
        wait_for("the host to follow", lambda: host.seat.port == new.port)
        self.assertEqual((host.seat.code, host.seat.is_resumed), (code, True))
        for gateway in (self.gateway, other):
            wait_for("the gateway to hear of the move", lambda: self.destination(gateway, code) ==
                     new.port)
        self.assertEqual(self.join(other, code=code).seat[:3], host.seat[:3])
        self.finish()

    def destination(self, gateway, code):
        return Player(code=code).greet(gateway.port)[2]

    def test_nobody_gets_round_the_gateway_its_password_or_its_limit(self):
        (self.folder / "password").write_text("open sesame\n")
        self.add_gateway(f"--password-file={self.folder / 'password'}", "--creates-per-minute=1")
        first, second = self.add_ready_pods([50, 50])
        self.assertEqual(self.refusal(self.join).reason, WRONG_PASSWORD)
        self.assertEqual(self.api.allocations, [])

        owner = Player(password=b"open sesame")
        redirect = owner.greet(self.gateway.port)
        self.assertEqual(redirect[:3:2], [client.REDIRECT, first.port])
        for player, pod, ticket in [(Player(), first, b""), (Player(), first, redirect[4]),
                                    (owner, second, redirect[4])]:
            self.assertEqual(self.refusal(player.greet, pod.port, ticket).reason, BAD_TICKET)
        self.assertEqual((first.matches(), second.matches()), ({}, {}))

        def create_many():
            for _ in range(20):
                self.join(new=True, password=b"open sesame")
        self.assertEqual(self.refusal(create_many).reason, TOO_MANY)
        self.finish()


if __name__ == "__main__":
    unittest.main()
