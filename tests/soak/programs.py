"""The real programs of a soak, on loopback: one server, and load testers that come and go."""

import json
import os
import subprocess
import time
import urllib.error
import urllib.request
from pathlib import Path
from typing import Any

PATIENCE_SECONDS = 120
WORKERS = 2
GRACE_SECONDS = 10  # Under TSan on a busy machine, a return can take three.
# Room for the matches that last throughout, but not for all the others, which get removed.
RECORDINGS_MIB_PER_MINUTE = 4


class SoakError(Exception):
    """The soak cannot go on."""


class Server:
    """Hosts every bundled game, with checkpoints, recordings and HTTP on."""

    def __init__(self, programs: Path, folder: Path, seed: int, minutes: int) -> None:
        self.folder = folder
        self.log = folder / "server.log"
        # A proxy named in the environment must not be asked for loopback.
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        command = [
            str(programs / "juggler-server"), "serve", "--bind=127.0.0.1", "--port=0",
            "--http=127.0.0.1:0", "--temporary-key", f"--workers={WORKERS}", "--bots=2",
            f"--seed={seed}", f"--grace={GRACE_SECONDS}", "--max-load=0", "--drain-seconds=0",
            f"--data={folder / 'data'}", f"--record={folder / 'recordings'}",
            f"--record-size={RECORDINGS_MIB_PER_MINUTE * (minutes + 2)}",
            f"--token-file={folder / 'token'}", "--log-format=json",
        ]
        self.token = os.urandom(16).hex()
        (folder / "token").touch(mode=0o600)
        (folder / "token").write_text(self.token)
        with self.log.open("w") as log, (folder / "server.out").open("w") as output:
            self.process = subprocess.Popen(command, stdout=output, stderr=log)

    def await_address(self, label: str) -> str:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            for line in (self.folder / "server.out").read_text().splitlines(keepends=True):
                if line.startswith(label) and line.endswith("\n"):
                    return line.split()[-1]
            time.sleep(0.1)
        raise SoakError(f"the server never printed '{label}'")

    def request(self, path: str, body: dict[str, Any] | None = None, method: str = "") -> str:
        """The answer's body, or nothing if it is a refusal: a match may end at any moment."""
        request = urllib.request.Request(
            f"http://{self.await_address('http on')}{path}",
            data=None if body is None else json.dumps(body).encode(),
            headers={"Authorization": f"Bearer {self.token}"},
            method=method or None,
        )
        try:
            with self.opener.open(request, timeout=PATIENCE_SECONDS) as answer:
                return str(answer.read().decode())
        except urllib.error.HTTPError as error:
            if error.code in (404, 409, 503):
                return ""
            raise SoakError(f"{path} answered {error.code}: {error.read()!r}") from error
        except OSError as error:
            raise SoakError(f"{path} was not answered: {error}") from error

    def ask(self, path: str, body: dict[str, Any] | None = None, method: str = "") -> Any:
        return json.loads(self.request(path, body, method) or "{}")

    def metrics(self) -> dict[str, float]:
        lines = [line for line in self.request("/metrics").splitlines() if line[:1].isalpha()]
        return {name: float(value) for name, value in (line.rsplit(" ", 1) for line in lines)}


class Tester:
    """One run of juggler-load: a match of one game."""

    def __init__(self, programs: Path, server: Server, game: str, name: str,
                 flags: list[str]) -> None:
        self.game, self.name = game, name
        self.output = server.folder / f"{name}.out"
        self.log = server.folder / f"{name}.log"
        command = [str(programs / "juggler-load"), server.await_address("listening on"),
                   f"--game={game}", "--matches=1", "--json", *flags]
        with self.output.open("w") as output, self.log.open("w") as log:
            self.process = subprocess.Popen(command, stdout=output, stderr=log)

    def await_play(self) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while "measuring" not in self.log.read_text():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise SoakError(f"{self.name} did not start to play: {self.log.read_text()}")
            time.sleep(0.1)

    def figures(self) -> dict[str, Any]:
        """Waits for its end. There are none if it crashed."""
        self.process.wait(PATIENCE_SECONDS)
        lines = self.output.read_text().splitlines()
        return dict(json.loads(lines[-1])) if lines and lines[-1].startswith("{") else {}
