"""A phone without a browser, which speaks the page's requests on loopback. Tests and benchmarks use it."""

import json
import socket
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple

from tracker.storage.data_folder import DataFolder
from tracker.web.seating import Seating


def invite_on_loopback(home):
    """Have sharing from that data folder listen on a free port of this machine alone."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    seating = Seating(DataFolder(Path(home)))
    seating.listen_at("127.0.0.1", port)
    seating.close()
    return seating.invite


def link_of(invite):
    return f"http://{invite.address}:{invite.port}/#{invite.link}"


class Reply(NamedTuple):
    status: int
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Stream:
    def __init__(self, response):
        self.response = response

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.response.close()

    def event(self):
        """The next one's bytes, or none if the stream has ended."""
        lines = []
        while (line := self.response.readline()) not in (b"\n", b""):
            lines.append(line)
        return b"".join(lines)

    def snapshot(self):
        while (event := self.event()).startswith(b"event: beat"):
            pass
        return json.loads(event.removeprefix(b"data: "))


class Phone:
    def __init__(self, invite):
        self.invite, self.cookies, self.taps = invite, {}, 0
        self.here = f"{invite.address}:{invite.port}"

    def _open(self, method, path, body=None, **headers):
        """A header given as None is left out."""
        cookie = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        headers = {"Origin": f"http://{self.here}", "Cookie": cookie} | headers
        connection = HTTPConnection(self.invite.address, self.invite.port, timeout=30)
        connection.request(method, path, body, {key: value for key, value in headers.items() if value})
        return connection.getresponse()

    def request(self, method, path, body=None, **headers):
        with self._open(method, path, body, **headers) as response:
            for cookie in response.headers.get_all("Set-Cookie", []):
                self.cookies.update([cookie.split(";")[0].split("=")])
            return Reply(response.status, dict(response.headers), response.read())

    def post(self, path, text="", **more):
        self.taps += 1
        return self.request("POST", path, json.dumps({"text": text, "tap": str(self.taps), **more}))

    def enter(self):
        assert self.post("/enter", self.invite.link).status == 200
        return self

    def listen(self, path="/events"):
        response = self._open("GET", path)
        assert response.status == 200, response.read()
        return Stream(response)

    @property
    def snapshot(self):
        with self.listen() as stream:
            return stream.snapshot()

    def play(self, path, text, **more):
        """As the page would, having seen the latest."""
        return self.post(path, text, moment=self.snapshot.get("moment", ""), **more)

    def withdraw(self):
        return self.play("/withdraw", "")

    def answer(self, text):
        return self.play("/answer", str(text))

    def act(self, verb, *answers):
        """Each answer is a name, a list of names, a number, or None for the usual number."""
        return self.play("/act", verb, answers=[_as_answer(each) for each in answers])


def _as_answer(given):
    if isinstance(given, dict):
        return given
    if isinstance(given, str | list):
        return {"names": [given] if isinstance(given, str) else given}
    return {"number": given}


def any_step(random, step):
    """A plausible answer to a step of an action. A target is the likeliest."""
    names = [button["name"] for button in step["buttons"]]
    if step["kind"] == "number":
        return random.choice((None, None, 1))
    if step["kind"] == "several":
        return names[: random.randint(0, 1)]
    name = random.choice(names) if step["kind"] == "one" else names[0] if names else ""
    return {"names": [name], "way": random.choice(step["ways"] or [""])}


def any_tap(random, snapshot):
    """One of the things that the page offers, as a path and a body."""
    body = {"moment": snapshot.get("moment", "")}
    if question := snapshot.get("question"):
        answers = ["roll", *map(str, question["faces"][-1:])] if question["dice"] else None
        return "/answer", body | {
            "text": random.choice(answers or [each["name"] for each in question["buttons"]])
        }
    if snapshot.get("offers") and random.random() < 0.4:
        return "/offer", body | {"text": random.choice(snapshot["offers"])}
    if snapshot.get("waiting") and random.random() < 0.2:
        return "/withdraw", body
    if not snapshot.get("actions"):
        return None
    return "/act", body | {"text": random.choice(snapshot["actions"])["verb"], "answers": []}


def with_step(random, body, step):
    return body | {"answers": [*body["answers"], _as_answer(any_step(random, step))]}


def play_by_chance(random, phone):
    """Do one of the things that the page offers. Returns the replies."""
    if (tap := any_tap(random, phone.snapshot)) is None:
        return []
    path, body = tap
    replies = [phone.post(path, **body)]
    while step := replies[-1].json.get("step"):
        body = with_step(random, body, step)
        replies.append(phone.post(path, **body))
    return replies
