"""Points most of schemathesis's requests at things that exist. Random ids alone would get little but 404."""

import atexit
import json
import os
import random
from collections import Counter
from pathlib import Path
from typing import Any

import requests
import schemathesis

LAYOUT_ID = "golden"
DOCUMENT = json.loads((Path(__file__).parent.parent / "golden" / "layout.json").read_text(encoding="utf-8"))
LEFT_RANDOM = 0.15
# So that edits pile up, but do not leave the layout bare for long.
CHANGES_BETWEEN_RESETS = 40

chance = random.Random(0)
admin = requests.Session()
admin.trust_env = False
admin.headers["Authorization"] = f"Bearer {os.environ['HIGHBALL_ADMIN_TOKEN']}"
accepted: Counter[str] = Counter()


def call(method: str, route: str, body: Any = None) -> Any:
    reply = admin.request(method, f"{os.environ['SERVER_URL']}/api/v1/layouts/{LAYOUT_ID}{route}", json=body)
    reply.raise_for_status()
    return reply.json() if reply.content else None


def make_layout() -> dict[str, list[str]]:
    """Gives the real values for each name of a parameter or a field."""
    call("PUT", "?paused=true&replace=true", DOCUMENT)
    members = [call("POST", "/members", {"name": "Member", "role": "driver"})["id"] for _ in range(2)]
    call("POST", "/bans", {"member": members[0]})
    invitation = call("POST", "/invitations", {"role": "viewer"})
    call("POST", "/recording")
    admin.put(f"{os.environ['SERVER_URL']}/api/v1/clubs/north", json={}).raise_for_status()
    points = call("GET", "/savepoints") or [call("POST", "/savepoints", {"name": "Start"})]
    track = call("GET", "/track")

    def ids(things: list[dict[str, Any]]) -> list[str]:
        return [thing.get("objId", thing.get("id")) for thing in things]

    names = {name: ids(DOCUMENT[f"{name}s"]) for name in ["train", "car", "road", "piece", "signal", "spot"]}
    return names | {
        "node": ids(track["nodes"]),
        "to": ids(track["nodes"]) + members,
        "edge": ids(track["edges"]),
        "switch": ids(track["switches"]),
        "after": ["a1", "a2"],
        "stock": ["milk", "shunter"],
        "scenery": ids(DOCUMENT["scenery"]),
        "shape": ["straight", "left", "right", "turntable"],
        "club": ["north"],
        "member": members,
        "savepoint": ids(points),
        "invitation": [invitation["id"]],
        "secret": [invitation["secret"]],
    }


real = make_layout()


def realistic(name: str, value: Any) -> Any:
    if isinstance(value, dict):
        return {field: realistic(field, part) for field, part in value.items()}
    if isinstance(value, list):
        return [realistic(name, item) for item in value]
    if isinstance(value, str) and name in real and chance.random() > LEFT_RANDOM:
        return chance.choice(real[name])
    return value


@schemathesis.hook
def before_call(context: schemathesis.HookContext, case: schemathesis.Case, kwargs: dict[str, Any]) -> None:
    parameters = case.path_parameters or {}
    for name, value in parameters.items():
        if name == "objId":
            things = case.path.split("/{objId}")[0].rsplit("/", 1)[1]
            parameters[name] = realistic("switch" if things == "switches" else things[:-1], value)
        elif name == "id" and case.path.startswith("/api/v1/layouts") and chance.random() > LEFT_RANDOM:
            parameters[name] = LAYOUT_ID
        else:
            parameters[name] = realistic(name, value)
    if isinstance(case.body, dict):
        case.body = realistic("", case.body)


@schemathesis.hook
def after_call(context: schemathesis.HookContext, case: schemathesis.Case, response: schemathesis.Response) -> None:
    is_accepted, label = response.status_code < 300, case.operation.label
    accepted[label] += is_accepted
    if is_accepted and case.method.upper() != "GET":
        removes = case.method.upper() == "DELETE" or case.path.endswith(("{id}", "/bans", "/restore"))
        if removes or accepted[label] % CHANGES_BETWEEN_RESETS == 0:
            real.update(make_layout())


@atexit.register
def report() -> None:
    print(f"{accepted.total()} requests were accepted. Routes that refused all:")
    print("\n".join(f"  {label}" for label, count in sorted(accepted.items()) if count == 0))
