"""Firefox and WebKit as the system has them. Playwright drives only its own, so these use WebDriver."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple

import psutil
import websocket

PATIENCE = 60
FIREFOX_STAYS_AT_HOME = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


def _click(x, y):
    steps = [{"type": "pointerMove", "x": round(x), "y": round(y)}]
    steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
    return [{"type": "pointer", "id": "mouse", "parameters": {"pointerType": "mouse"}, "actions": steps}]


def _as_json(expression):
    return f"Promise.resolve({expression}).then((value) => JSON.stringify([value]))"


@contextmanager
def _running(home, *command, **options):
    """With a home of its own and no proxy. It is ended with all that it started."""
    settings = {key: value for key, value in os.environ.items() if "proxy" not in key.lower()}
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "text": True} | options
    settings |= {"HOME": home} | options.pop("settings", {})
    with subprocess.Popen(command, env=settings, **options) as process:
        try:
            yield process
        finally:
            family = psutil.Process(process.pid).children(recursive=True)
            process.terminate()
            for child in family:
                with suppress(psutil.NoSuchProcess):
                    child.kill()
            psutil.wait_procs(family, timeout=1)


def _once_it_starts(attempt):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(OSError, ValueError):
            return attempt()
        time.sleep(0.1)
    raise TimeoutError("The browser did not start.")


class FirefoxTab:
    def __init__(self, ask):
        self.ask, self.owner = ask, ask("browser.createUserContext")["userContext"]
        self.id = ask("browsingContext.create", type="window", userContext=self.owner)["context"]

    def goto(self, address):
        self.ask("browsingContext.navigate", context=self.id, url=address, wait="complete")

    def run(self, expression):
        target = {"context": self.id}
        reply = self.ask("script.evaluate", expression=_as_json(expression), target=target, awaitPromise=True)
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])[0]

    def press(self, x, y):
        self.ask("input.performActions", context=self.id, actions=_click(x, y))

    def resize(self, width, height):
        self.ask("browsingContext.setViewport", context=self.id, viewport={"width": width, "height": height})

    def close(self):
        self.ask("browser.removeUserContext", userContext=self.owner)


def _firefox_program():
    return shutil.which("firefox-esr") or shutil.which("firefox")


@contextmanager
def firefox():
    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        prefs = (
            f'user_pref("{key}", {json.dumps(value)});\n' for key, value in FIREFOX_STAYS_AT_HOME.items()
        )
        Path(home, "user.js").write_text("".join(prefs), encoding="utf-8")
        arguments = "--headless", "--no-remote", "--profile", home, "--remote-debugging-port", "0"
        stack.enter_context(_running(home, _firefox_program(), *arguments))
        port = _once_it_starts(
            lambda: json.loads(Path(home, "WebDriverBiDiServer.json").read_bytes())["ws_port"]
        )
        link = websocket.create_connection(
            f"ws://127.0.0.1:{port}/session", PATIENCE, suppress_origin=True, http_no_proxy=["127.0.0.1"]
        )
        stack.callback(link.shutdown)

        def ask(method, **params):
            link.send(json.dumps({"id": 1, "method": method, "params": params}))
            reply = json.loads(link.recv())
            assert reply["type"] == "success", reply
            return reply["result"]

        ask("session.new", capabilities={})
        yield lambda: FirefoxTab(ask)


class WebKitTab:
    """Its driver has one browser at a time, so each tab has a driver."""

    def __init__(self, home, display):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.session, self.stack = "", ExitStack()
        command = "WebKitWebDriver", f"--port={self.port}"
        settings = {
            "DISPLAY": display,
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
            "GTK_A11Y": "none",
            "NO_AT_BRIDGE": "1",
        }
        self.stack.enter_context(_running(home, *command, settings=settings))
        self.session = "/" + _once_it_starts(lambda: self.ask("", capabilities={}))["sessionId"]

    def ask(self, path, **body):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)) as link:
            link.request("POST", f"/session{self.session}{path}", json.dumps(body))
            reply = link.getresponse()
            value = json.loads(reply.read())["value"]
        assert reply.status == 200, value
        return value

    def goto(self, address):
        self.ask("/url", url=address)

    def run(self, expression):
        return json.loads(self.ask("/execute/sync", script=f"return {_as_json(expression)}", args=[]))[0]

    def press(self, x, y):
        self.ask("/actions", actions=_click(x, y))

    def resize(self, width, height):
        """As near as its window can go, which is wider than a phone."""
        frame = self.run("outerHeight - innerHeight")
        self.ask("/window/rect", width=width, height=height + frame)

    def close(self):
        self.stack.close()


@contextmanager
def webkit():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        screen = "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1000x24"
        with _running(home, *screen, stdout=subprocess.PIPE) as server:
            display = f":{server.stdout.readline().strip()}"
            yield lambda: WebKitTab(home, display)


class Browser(NamedTuple):
    start: Callable
    is_here: Callable[[], object]
    packages: tuple[str, ...]
    """Debian's."""


BY_NAME = {
    "Firefox": Browser(firefox, _firefox_program, ("firefox-esr",)),
    "WebKit": Browser(
        webkit,
        lambda: shutil.which("WebKitWebDriver") and shutil.which("Xvfb"),
        ("webkit2gtk-driver", "xvfb"),
    ),
}
