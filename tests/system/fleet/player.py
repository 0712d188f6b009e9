"""A player on the link of the example client, who keeps a seat from a thread of its own."""
import collections
import socket
import threading
import time

import client
from nacl import signing

client.PATIENCE_SECONDS = 60
LIST, LISTED_GAME, LISTED_MATCH, LIST_END = range(13, 17)
MATCH_FULL = 4

Seat = collections.namedtuple("Seat", "port match code is_resumed")


class Refused(Exception):
    def __init__(self, reason, text):
        super().__init__(reason, text)
        self.reason, self.text = reason, text


def poll(link):
    """Sleeps outside ENet, which would keep the stand-ins' threads from running meanwhile."""
    return link.receive(0) or time.sleep(0.01)


def await_message(link, *kinds):
    deadline = time.monotonic() + client.PATIENCE_SECONDS
    while time.monotonic() < deadline:
        message = poll(link)
        if message and message[0] == client.REFUSAL:
            raise Refused(*message[1:3])
        if message and message[0] in kinds:
            return message
    raise AssertionError(f"waited in vain for a message of the kinds {kinds}")


def list_matches(port):
    """The number of players in each match that the menu would show."""
    link = client.Link(("127.0.0.1", port), signing.SigningKey.generate())
    link.send(client.CONTROL, [LIST, b"", b""])
    players = []
    while (message := await_message(link, LISTED_MATCH, LIST_END))[0] == LISTED_MATCH:
        players.append(message[3])
    link.leave()
    return sorted(players)


class Player:
    def __init__(self, private=False, new=False, code="", password=b""):
        self.identity = signing.SigningKey.generate()
        self.private, self.new, self.code, self.password = private, new, code, password
        self.link = self.seat = self.thread = self.first_key = None
        self.is_leaving = False

    def greet(self, port, ticket=b"", resume=False):
        """Returns the welcome or the redirect."""
        self.link = client.Link(("127.0.0.1", port), self.identity)
        self.first_key = self.first_key or self.link.server_key
        self.link.send(client.CONTROL, [
            client.HELLO, client.VERSION, "", 0, self.new, "Ann", ticket, False,
            self.private, self.code, resume, self.password, b""])
        return await_message(self.link, client.REDIRECT, client.WELCOME)

    def follow(self, redirect, resume=False):
        host, port, key, ticket = redirect[1:5]
        assert host in (b"", socket.inet_aton("127.0.0.1")), f"sent to {host}"
        self.link.host.flush()  # Whoever redirects also hangs up.
        welcome = self.greet(port, ticket, resume)
        assert welcome[0] == client.WELCOME, f"sent on again: {welcome}"
        assert self.link.server_key == self.first_key and key in (b"", self.first_key)
        self.link.send(client.CONTROL, [client.READY])
        await_message(self.link, client.SEATED)
        self.seat = Seat(port, welcome[1], welcome[14], welcome[16])

    def join(self, gateway_port):
        ticket = b""
        while not self.seat:
            redirect = self.greet(gateway_port, ticket)
            assert redirect[0] == client.REDIRECT, "a gateway must seat nobody"
            try:
                self.follow(redirect)
            except Refused as refusal:
                # A gateway's count of seats can be behind, so one full match is no failure.
                if ticket or refusal.reason != MATCH_FULL:
                    raise
                ticket = redirect[4]
        self.thread = threading.Thread(target=self.stay, daemon=True)
        self.thread.start()
        return self

    def stay(self):
        while not self.is_leaving:
            message = poll(self.link)
            if message and message[0] == client.REDIRECT:
                self.follow(message, resume=True)
        self.link.leave()

    def leave(self):
        self.is_leaving = True
        if self.thread:
            self.thread.join()
