"""Headless Chromium, driven over the WebDriver protocol with the standard library alone."""

import base64
import ctypes
import json
import os
import re
import shutil
import subprocess
import sys
import time
import urllib.error
import urllib.request

PATIENCE_SECONDS = 60
TAB, ENTER, ESCAPE = "\ue004", "\ue007", "\ue00c"
PROXIED_HOST = "games.test"  # To the browser, a name for loopback. No other name resolves.
QUIET_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-renderer-backgrounding",
    "--disable-features=SpareRendererForSitePerProcess",
    "--disable-sync",
    "--disable-dev-shm-usage",
    f"--host-resolver-rules=MAP {PROXIED_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def request(method, url, body=None, headers=None):
    """The JSON answer, whatever its status."""
    data = None if body is None else json.dumps(body).encode()
    headers = {"Content-Type": "application/json", **(headers or {})}
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(urllib.request.Request(url, data, headers, method=method), None, 90) as ok:
            return json.load(ok)
    except urllib.error.HTTPError as refusal:
        return json.load(refusal)


def until(condition, describe):
    """The first true result of `condition`."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited in vain for {describe()}")
        time.sleep(0.05)
    return result


def forgo_priority():
    """As root, Chromium would raise its own, and starve the server and the tests beside it."""
    drop_from_bounding_set, capability_to_renice = 24, 23
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(drop_from_bounding_set, capability_to_renice, 0, 0, 0)


class Program:
    """A process whose home and output are in `folder`."""

    def __init__(self, folder, *words):
        folder.mkdir(exist_ok=True)
        self.log = folder / "output"
        kept = {k: v for k, v in os.environ.items() if not k.startswith(("XDG_", "JUGGLER_"))}
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                words, stdout=log, stderr=log, env={**kept, "HOME": str(folder)}
            )

    def output(self):
        return self.log.read_text(errors="replace")

    def expect(self, pattern):
        return until(
            lambda: re.search(pattern, self.output()), lambda: f"{pattern} in {self.output()}"
        )

    def kill(self):
        self.process.kill()
        self.process.wait()


class Browser:
    """Elements are named by CSS selectors."""

    def __init__(self, folder):
        forgo_priority()
        self.driver = Program(folder, "chromedriver", "--port=0")
        try:
            port = self.driver.expect(r"successfully on port (\d+)\.")[1]
            self.url = f"http://127.0.0.1:{port}/session"
            flags = [*QUIET_FLAGS, f"--user-data-dir={folder / 'profile'}"]
            if os.geteuid() == 0:
                flags.append("--no-sandbox")  # Chromium does not start as root with one.
            wanted = {
                "goog:chromeOptions": {"binary": shutil.which("chromium"), "args": flags},
                "goog:loggingPrefs": {"browser": "ALL"},
            }
            self.url += "/" + self.command("", capabilities={"alwaysMatch": wanted})["sessionId"]
        except BaseException:
            self.driver.kill()
            raise

    def close(self):
        try:
            request("DELETE", self.url)
        finally:
            self.driver.kill()

    def command(self, path, **body):
        value = request("POST", self.url + path, body)["value"]
        if isinstance(value, dict) and "error" in value:
            raise AssertionError(f"{path} {body}: {value['message']}")
        return value

    def devtools(self, name, **parameters):
        return self.command("/goog/cdp/execute", cmd=name, params=parameters)

    def evaluate(self, expression, *arguments):
        return self.command("/execute/sync", script=f"return {expression}", args=arguments)

    def open(self, url):
        self.command("/url", url=url)

    def resize(self, width, height, mobile=False):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": mobile}
        self.devtools("Emulation.setDeviceMetricsOverride", **size)

    def texts(self, selector):
        """Of those that show."""
        return self.evaluate(
            "[...document.querySelectorAll(arguments[0])]"
            ".filter(e => e.checkVisibility()).map(e => e.textContent.trim())",
            selector,
        )

    def expect(self, selector, text=""):
        until(
            lambda: any(text in shown for shown in self.texts(selector)),
            lambda: f"{text!r} in {selector}:\n{self.evaluate('document.body.innerText')}",
        )

    def find(self, selector):
        self.expect(selector)
        (handle,) = self.command("/element", using="css selector", value=selector).values()
        return f"/element/{handle}"

    def click(self, selector):
        def lands():
            try:
                self.command(self.find(selector) + "/click")
            except AssertionError as failure:
                if "stale element" in str(failure):  # The page has drawn that list afresh.
                    return False
                raise
            return True
        until(lands, lambda: f"a click on {selector}")

    def type(self, selector, text):
        self.command(self.find(selector) + "/value", text=text)

    def press(self, *keys):
        strokes = [{"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp")]
        self.command("/actions", actions=[{"type": "key", "id": "keys", "actions": strokes}])

    def errors(self):
        """What the console has had since the last call, other than failed requests."""
        entries = self.command("/se/log", type="browser")
        severe = [entry for entry in entries if entry["level"] == "SEVERE"]
        return [entry["message"] for entry in severe if entry["source"] != "network"]

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.devtools("Page.captureScreenshot")["data"]))
