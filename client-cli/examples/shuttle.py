"""Drives a train until something stops it, and then back again. Ctrl-C brakes it."""

import json
import os
import signal
import sys
from contextlib import closing
from typing import Any
from urllib.error import HTTPError
from urllib.parse import parse_qsl
from urllib.request import Request, urlopen

from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

USAGE = "usage: shuttle.py LINK TRAIN, with an invitation's link, or a layout's link and HIGHBALL_TOKEN"
SPEED = 8.0  # metres a second


def accept_invitation(server: str, secret: str) -> str:
    """Makes the bot a member, and gives its token."""
    guest = json.dumps({"secret": secret, "name": "Shuttle"}).encode()
    request = Request(f"{server}/api/v1/invitations/accept", guest, {"Content-Type": "application/json"})
    try:
        with urlopen(request) as response:
            token: str = json.load(response)["token"]
    except HTTPError as refusal:
        sys.exit(json.load(refusal)["detail"])
    print(f"Joined. To be the same member next time, set HIGHBALL_TOKEN={token}")
    return token


def drive_until_blocked(socket: ClientConnection, train: str, speed: float) -> str:
    """Gives the server's words for what stopped the train."""
    socket.send(json.dumps({"type": "throttle", "train": train, "speed": speed}))
    while True:
        message: dict[str, Any] = json.loads(socket.recv())
        match message:
            case {"type": "trainBlocked", "blocked": {"detail": str(obstacle)}} if message["train"] == train:
                socket.send(json.dumps({"type": "stop", "train": train}))
                return obstacle
            case {"type": "reply", "ok": False} | {"type": "goodbye"}:
                sys.exit(message["detail"])


def main(link: str, train: str) -> None:
    server, _, fragment = link.partition("/#")
    fields = dict(parse_qsl(fragment))
    token = os.environ.get("HIGHBALL_TOKEN")
    if "layout" not in fields or not (token or "invite" in fields):
        sys.exit(USAGE)
    token = token or accept_invitation(server, fields["invite"])

    url = f"{server.replace('http', 'ws', 1)}/api/v1/layouts/{fields['layout']}/ws"
    # `closing` says 1000 even after Ctrl-C, which brakes the train and frees it.
    with connect(url) as socket, closing(socket):
        socket.send(json.dumps({"type": "hello", "token": token, "frames": "none", "axles": False}))
        greeting = json.loads(socket.recv())
        if greeting["type"] != "welcome":
            sys.exit(greeting["detail"])
        print("Out:", drive_until_blocked(socket, train, SPEED))
        print("Back:", drive_until_blocked(socket, train, -SPEED))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(USAGE)
    # Python ignores it if it was started in the background.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        main(*sys.argv[1:])
    except (OSError, WebSocketException) as error:
        sys.exit(f"no connection: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
