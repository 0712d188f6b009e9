#!/usr/bin/python3
"""A small Juggler client, written from docs/protocol.md and the pages that it links.

It joins a match, holds the first stick, says a line, and prints what it sees as lines of JSON.
It draws nothing and predicts nothing. Copy it to start a bot, a test or a client of your own.

    sudo apt-get install python3-enet python3-msgpack python3-nacl
    /usr/bin/python3 docs/examples/client.py 127.0.0.1:7460 --stick 1 0 --say hello
"""

import argparse
import hashlib
import json
import math
import os
import socket
import struct
import sys
import time
from dataclasses import dataclass
from typing import Any, Iterator

import enet
import msgpack
from nacl import bindings, exceptions, signing

VERSION = 1
CONTROL, SNAPSHOTS, INPUT, DOWNLOADS = range(4)
PATIENCE_SECONDS = 15
Message = list[Any]


class Failure(Exception):
    """Why play cannot go on, in words for the player."""


# The link: docs/link.md


def fetch_cookie(host: enet.Host, server: tuple[str, int]) -> int:
    """Proves that we can receive, on the socket that ENet will use."""
    prefix, number = b"\xff\xffJGLR\x00", os.urandom(4)
    with socket.socket(fileno=os.dup(host.socket.fileno())) as raw:
        raw.settimeout(0.25)
        for _ in range(4 * PATIENCE_SECONDS):
            raw.sendto(prefix + b"?" + number + bytes(8), server)
            try:
                reply = raw.recv(1200)
            except TimeoutError:
                continue
            if len(reply) == 20 and reply.startswith(prefix + b"!" + number):
                version, cookie = struct.unpack(">II", reply[12:])
                if version != VERSION:
                    raise Failure(f"the server speaks version {version}, and we speak {VERSION}")
                return int(cookie)
    raise Failure(f"no answer from {server[0]}:{server[1]}; check the address")


def nonce(channel: int, number: int) -> bytes:
    return struct.pack(">IQ", channel, number)


class Link:
    """An encrypted connection that carries messages."""

    def __init__(self, server: tuple[str, int], identity: signing.SigningKey) -> None:
        self.sealed = [0, 0, 0, 0]  # The next number on each channel, out and in.
        self.expected = [0, 0, 0, 0]
        self.host = enet.Host(None, 1, 4, 0, 0)
        cookie = fetch_cookie(self.host, server)
        self.peer = self.host.connect(enet.Address(server[0].encode(), server[1]), 4, cookie)
        self._await(enet.EVENT_TYPE_CONNECT)

        ephemeral, secret = bindings.crypto_box_keypair()
        self.peer.send(CONTROL, enet.Packet(ephemeral, enet.PACKET_FLAG_RELIABLE))
        answer = self._await(enet.EVENT_TYPE_RECEIVE).packet.data
        # A client that sends a password must first compare server_key with the one it expects.
        theirs, self.server_key, signature = answer[:32], answer[32:64], answer[64:]
        transcript = hashlib.blake2b(
            b"juggler link 1" + ephemeral + theirs + self.server_key, digest_size=32
        ).digest()
        signing.VerifyKey(self.server_key).verify(
            b"juggler server" + transcript + self.server_key, signature
        )
        keys = hashlib.blake2b(transcript, key=bindings.crypto_scalarmult(secret, theirs)).digest()
        self.sealing_key, self.opening_key = keys[:32], keys[32:]
        public = bytes(identity.verify_key)
        proof = public + identity.sign(b"juggler client" + transcript + public).signature
        self._send_sealed(CONTROL, proof)

    def send(self, channel: int, message: Message) -> None:
        self._send_sealed(channel, msgpack.packb(message))

    def receive(self, milliseconds: int) -> Message | None:
        event = self._service(milliseconds)
        if event.type != enet.EVENT_TYPE_RECEIVE:
            return None
        plain = self._open(event.channelID, event.packet.data)
        return None if plain is None else list(msgpack.unpackb(plain))

    def leave(self) -> None:
        """Says goodbye with reason 1, which frees the seat at once."""
        tag = self._seal(255, 1, b"")
        self.peer.disconnect(int.from_bytes(tag[:4], "big") & ~15 | 1)
        deadline = time.monotonic() + 1
        while time.monotonic() < deadline:
            if self.host.service(50).type == enet.EVENT_TYPE_DISCONNECT:
                break

    def _service(self, milliseconds: int) -> enet.Event:
        event = self.host.service(milliseconds)
        if event.type == enet.EVENT_TYPE_DISCONNECT:
            raise Failure("the connection ended")
        return event

    def _await(self, kind: int) -> enet.Event:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            if (event := self._service(100)).type == kind:
                return event
        raise Failure("the server did not finish the handshake")

    def _seal(self, channel: int, number: int, plain: bytes) -> bytes:
        return bindings.crypto_aead_chacha20poly1305_ietf_encrypt(
            plain, None, nonce(channel, number), self.sealing_key
        )

    def _send_sealed(self, channel: int, plain: bytes) -> None:
        number = self.sealed[channel]
        self.sealed[channel] += 1
        data, flags = self._seal(channel, number, plain), enet.PACKET_FLAG_RELIABLE
        if channel in (SNAPSHOTS, INPUT):
            data, flags = struct.pack(">H", number % 65536) + data, enet.PACKET_FLAG_UNSEQUENCED
        self.peer.send(channel, enet.Packet(data, flags))

    def _open(self, channel: int, data: bytes) -> bytes | None:
        """Drops overtaken packets as if they were lost, which also refuses every replay."""
        number = self.expected[channel]
        is_reliable = channel in (CONTROL, DOWNLOADS)
        if not is_reliable:
            number += (int.from_bytes(data[:2], "big") - number) % 65536
            data = data[2:]
        try:
            plain = bindings.crypto_aead_chacha20poly1305_ietf_decrypt(
                data, None, nonce(channel, number), self.opening_key
            )
        except (exceptions.CryptoError, ValueError):
            if is_reliable:
                raise Failure("a message was forged or damaged") from None
            return None
        self.expected[channel] = number + 1
        return plain


# The mirror of the scene: docs/snapshots.md, and docs/declarations.md for the easings

X, Y, ID, PARENT, FIRST_DECLARATION, TEXT = 0, 1, 24, 25, 40, 41
STEPS_PER_POINT = 16


def ease_in(family: int, t: float) -> float:
    if t <= 0 or t >= 1:
        return float(t >= 1)
    if family == 0:
        return t**3
    if family == 1:
        return t * t * (2.70158 * t - 1.70158)
    if family == 2:
        return math.pow(2, 10 * (t - 1)) * math.cos(2 * math.pi * (t - 1) / 0.3)
    u = 2.75 * (1 - t)
    h = 1 if u < 1 else 0.5 if u < 2 else 0.25 if u < 2.5 else 0.125
    return h * h - (u - 3 + 3 * h) ** 2


def ease(easing: int, t: float) -> float:
    if easing == 0:
        return min(max(t, 0), 1)
    family, form = divmod(easing - 1, 4)
    if form < 2:
        return 1 - ease_in(family, 1 - t) if form else ease_in(family, t)
    first, second = (easing - 2, easing - 1) if form == 2 else (easing - 2, easing - 3)
    return ease(first, 2 * t) / 2 if t < 0.5 else 0.5 + ease(second, 2 * t - 1) / 2


def round_away(number: float) -> int:
    return int(math.copysign(math.floor(abs(number) + 0.5), number))


def mix(*values: int) -> int:
    state = 0
    for value in values:
        state = (state + value + 1) * 0x9E3779B97F4A7C15 % 2**64
        state ^= state >> 32
    return state


def pair(high: int, low: int) -> int:
    return (high % 2**32) << 32 | low % 2**32


@dataclass
class Field:
    """A value, and the tick at which it changed. A track is [v, s, a], or a tween's five."""

    tick: int
    value: Any

    def steps(self, tick: float) -> float:
        t = tick - self.tick
        if len(self.value) == 5:
            first, last, start, length, easing = self.value
            return float(first + (last - first) * ease(easing, (1024 * t - start) / length))
        value, speed, acceleration = self.value
        return float(value + speed / 64 * t + acceleration / 65536 * t * t / 2)

    def nudged(self, tick: int, by_value: int, by_speed: int) -> list[int]:
        _, speed, acceleration = self.value
        speed += acceleration / 1024 * (tick - self.tick)
        return [round_away(self.steps(tick)) + by_value, round_away(speed) + by_speed, acceleration]

    def hash(self, slot: int, field: int) -> int:
        value = self.value
        if field < ID and len(value) == 5:
            words = [pair(*value[0:2]), pair(*value[2:4]), value[4]]
        elif field < ID:
            words = [pair(*value[0:2]), pair(0, value[2])]
        elif field < FIRST_DECLARATION:
            words = [value]
        elif value is None:
            words = [0]
        else:
            pieces = (value[at : at + 8] for at in range(0, len(value), 8))
            words = [mix(len(value), *(int.from_bytes(piece, "little") for piece in pieces))]
        return mix(pair(64 * slot + field, self.tick), *words) % 2**32


Node = dict[int, Field]


class Mirror:
    """The nodes that the server has sent. It takes datagrams in order, as Link gives them."""

    def __init__(self) -> None:
        self.slots: dict[int, Node] = {}
        self.epoch = self.number = self.missing = self.tick = self.parts = 0
        self.checksum: list[int] | None = None
        self.needs_repair = False
        self.checksums_passed = self.checksums_failed = 0

    def acknowledgement(self) -> list[int]:
        return [2 * self.epoch + self.needs_repair, self.number, self.missing]

    def apply(self, message: Message) -> bool:
        """Returns whether this datagram made its tick whole."""
        _, epoch, number, tick, _, place, entries, checksum = (message + [None])[:8]
        skipped = min(number - self.number - 1, 32)
        self.missing = (self.missing << skipped + 1 | (1 << skipped) - 1) % 2**32
        if epoch != self.epoch:
            self.slots, self.needs_repair = {}, False
        if tick != self.tick:
            self.parts, self.checksum = 0, None
        self.epoch, self.number, self.tick = epoch, number, tick
        self.parts += 1
        self.checksum = checksum or self.checksum
        self._read_entries(iter(entries))
        part, end = divmod(max(place, 0), 3)
        is_whole: bool = end == 0 and self.parts == part + 1
        if is_whole and self.checksum:
            self._check(*self.checksum)
        return is_whole

    def describe(self) -> Iterator[dict[str, Any]]:
        """Each node at the newest tick. Its position is in its parent's space."""
        for node in self.slots.values():
            x, y = (node[axis].steps(self.tick) if axis in node else 0 for axis in (X, Y))
            text = node[TEXT].value if TEXT in node else None
            yield {
                "id": node[ID].value,
                "parent": node[PARENT].value if PARENT in node else 0,
                "x": x / STEPS_PER_POINT,
                "y": y / STEPS_PER_POINT,
                "text": text and msgpack.unpackb(text),
            }

    def _read_entries(self, entries: Iterator[Any]) -> None:
        slot = 0
        for entry in entries:
            if entry is None:
                next(entries)  # A sound or a burst.
            elif isinstance(entry, int):
                slot += abs(entry) // 8
                self._read_motion(self.slots[slot], entry, entries)
            else:
                slot += entry[0]
                if len(entry) > 2:
                    self._read_fields(slot, entry[1:])
                elif slot in self.slots and self.tick - entry[1] >= self.slots[slot][ID].tick:
                    del self.slots[slot]

    def _read_fields(self, slot: int, values: list[Any]) -> None:
        tick, fields = self.tick, {}
        for tag, value in zip(values[::2], values[1::2]):
            earlier, field = divmod(tag, 64)
            tick -= earlier
            if field < ID:
                track = value if isinstance(value, list) else [value]
                value = track + [0] * (3 - len(track))
            fields[field] = Field(tick, value)
        if ID in fields and (slot not in self.slots or self.slots[slot][ID] != fields[ID]):
            self.slots[slot] = {}
        node = self.slots[slot]
        for field, new in fields.items():
            if field not in node or new.tick > node[field].tick:
                node[field] = new

    def _read_motion(self, node: Node, head: int, entries: Iterator[Any]) -> None:
        age, is_nudge = divmod(next(entries), 2) if head < 0 else (0, 1)
        tick = self.tick - age
        for axis in range(3):
            if not abs(head) >> axis & 1:
                continue
            value, speed = next(entries), next(entries)
            if axis in node and tick <= node[axis].tick:
                continue
            held = node.get(axis, Field(tick, [0, 0, 0]))  # An axis never sent rests at 0.
            track = held.nudged(tick, value, speed) if is_nudge else [value, speed, 0]
            node[axis] = Field(tick, track)

    def _check(self, first: int, count: int, expected: int) -> None:
        total = sum(
            held.hash(slot, field)
            for slot in range(first, first + count)
            for field, held in self.slots.get(slot, {}).items()
        )
        if total % 2**32 == expected:
            self.checksums_passed += 1
        else:
            self.checksums_failed += 1
            self.needs_repair = True


# Joining and playing: docs/protocol.md, and docs/prediction.md for the input

SNAPSHOT, FRAMES, HELLO, REFUSAL, REDIRECT, WELCOME = range(6)
READY, SEATED, ENDED, MEMBER, SAY, CHAT = 8, 9, 10, 17, 18, 19


def report(event: str, **values: Any) -> None:
    print(json.dumps({"event": event, **values}), flush=True)


def join(server: tuple[str, int], game: str, name: str) -> tuple[Link, Message]:
    """Follows redirects as far as the welcome."""
    identity = signing.SigningKey.generate()  # Save it, to get the same seat after a restart.
    ticket = b""
    for _ in range(5):
        link = Link(server, identity)
        link.send(CONTROL, [HELLO, VERSION, game, 0, False, name, ticket])
        while not (reply := link.receive(100)) or reply[0] not in (REFUSAL, REDIRECT, WELCOME):
            pass
        if reply[0] == WELCOME:
            return link, reply
        if reply[0] == REFUSAL:
            raise Failure(reply[2])
        link.leave()
        host, port, _, ticket = reply[1:5]
        server = (socket.inet_ntoa(host) if host else server[0], port)
    raise Failure("too many redirects")


class Controls:
    """One frame for each tick of our clock, with stick 0 held in one place."""

    def __init__(self, tick_rate: int, stick: tuple[float, float] | None) -> None:
        self.tick_rate, self.stick = tick_rate, stick
        self.started = time.monotonic()
        self.newest = self.confirmed = 0

    def confirm(self, applied: int) -> None:
        self.confirmed = max(self.confirmed, self.newest - (self.newest - applied) % 128)

    def unconfirmed(self) -> list[Any]:
        """The first frame's number, and the runs: here only one, since the frames are equal."""
        due = int((time.monotonic() - self.started) * self.tick_rate)
        self.newest = max(due, self.confirmed + 1, self.newest)
        count = min(self.newest - self.confirmed, 96)
        run = [(count - 1) << 6]
        if self.stick:
            x, y = (round(127 * min(max(axis, -1), 1)) for axis in self.stick)
            run = [run[0] | 1, (y & 255) << 8 | x & 255]
        return [self.newest - count + 1, run]


def play(link: Link, welcome: Message, options: argparse.Namespace) -> Mirror:
    tick_rate, sticks = welcome[7], welcome[10]
    report("welcome", match=welcome[1], game=welcome[2], title=welcome[3])
    link.send(CONTROL, [READY])  # We have no art to load.
    mirror, controls = Mirror(), None
    last_tick, input_due = math.inf, 0.0
    while mirror.tick < last_tick:
        message = link.receive(5) or [None]
        if message[0] == SNAPSHOT:
            if mirror.apply(message):
                report("scene", tick=mirror.tick, nodes=list(mirror.describe()))
            if controls:
                controls.confirm(message[4])
        elif message[0] == SEATED:
            report("seated", player=message[1], tick=message[2])
            last_tick = message[2] + options.seconds * tick_rate
            controls = Controls(tick_rate, options.stick if sticks else None)
            if options.say:
                link.send(CONTROL, [SAY, options.say])
        elif message[0] == MEMBER:
            report("member", id=message[1], role=message[2], name=message[4])
        elif message[0] == CHAT:
            report("chat", name=message[2], text=message[3])
        elif message[0] in (REFUSAL, ENDED):
            raise Failure(message[2])
        if controls and time.monotonic() >= input_due:
            input_due = time.monotonic() + 1 / 30
            link.send(INPUT, [FRAMES, *mirror.acknowledgement(), *controls.unconfirmed()])
    return mirror


def main() -> int:
    parser = argparse.ArgumentParser(description="Joins a Juggler match and prints what it sees.")
    parser.add_argument("server", help="HOST or HOST:PORT")
    parser.add_argument("--game", default="", help="the game to join; any by default")
    parser.add_argument("--name", default="Python")
    parser.add_argument("--stick", nargs=2, type=float, metavar=("X", "Y"), help="from -1 to 1")
    parser.add_argument("--say", help="a line of chat")
    parser.add_argument("--seconds", type=float, default=5, help="of the match's time to stay for")
    options = parser.parse_args()
    host, _, port = options.server.partition(":")
    if port and not (port.isdecimal() and 0 < int(port) < 65536):
        parser.error(f"the port must be a number from 1 to 65535, not {port!r}")
    try:
        server = (socket.gethostbyname(host), int(port or 7460))
        link, welcome = join(server, options.game, options.name)
        mirror = play(link, welcome, options)
        link.leave()
    except (Failure, OSError, exceptions.CryptoError) as error:
        print(f"client.py: {options.server}: {error}", file=sys.stderr)
        return 1
    report("left", passed=mirror.checksums_passed, failed=mirror.checksums_failed)
    return 1 if mirror.checksums_failed else 0


if __name__ == "__main__":
    sys.exit(main())
