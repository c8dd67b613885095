"""A message as it is sent: its body, and the headers of Standard Webhooks."""

import base64
import hmac
from typing import Any

from sepset import __version__
from sepset.encoding import timestamp, to_json
from sepset.repository.deliveries import Message
from sepset.repository.webhooks import SECRET_PREFIX


def body_of(message: Message, public_url: str) -> bytes:
    if message.format == "json":
        return to_json({"type": message.type, "timestamp": timestamp(message.created), "data": message.data})
    link = f" {public_url}/#/{_page(message.data)}" if public_url else ""
    return to_json({"text": f"{_sentence(message.type, message.data)}{link}"})


def headers_of(message: Message, body: bytes, now: int) -> dict[str, str]:
    key = base64.b64decode(message.secret.removeprefix(SECRET_PREFIX))
    signature = hmac.digest(key, f"{message.id}.{now}.".encode() + body, "sha256")
    return {
        "Content-Type": "application/json",
        "User-Agent": f"sepset/{__version__}",
        "webhook-id": message.id,
        "webhook-timestamp": str(now),
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }


def _sentence(event: str, data: dict[str, Any]) -> str:
    """Holds checked names and no free text, which a chat tool would read as links or mentions."""
    entry = f"the {data.get('collection')} `{data.get('name')}`"
    match event:
        case "job.ended":
            return f"The {data['analysis']} job `{data['job']}` {_ending(data)}."
        case "schedule.alarm":
            return f"Alarm: the schedule `{data['name'] or data['schedule']}` {_ending(data)}."
        case "version.pushed":
            return f"`{data['actor']}` pushed version {data['version']} of {entry}."
        case "alias.moved" if data["version"] is None:
            return f"`{data['actor']}` removed the alias `{data['alias']}` of {entry}."
        case "alias.moved":
            return f"`{data['actor']}` pointed `{data['alias']}` at version {data['version']} of {entry}."
        case "contract.refused":
            owners = ", ".join(f"`{owner}`" for owner in data["owners"])
            return f"A change by `{data['actor']}` to {entry} was refused; it would break the contract of {owners}."
    return f"`{data['actor']}` is testing this webhook of Sepset's."


def _ending(data: dict[str, Any]) -> str:
    if data["error"]:
        words = f"failed with the error `{data['error']['code']}`"
    elif data["passed"] is not None:
        words = "passed" if data["passed"] else "did not pass"
    else:
        words = "was cancelled" if data["state"] == "cancelled" else "succeeded"
    return f"{words} on `{data['model']}`" if data["model"] else words


def _page(data: dict[str, Any]) -> str:
    if data.get("job"):
        return f"jobs/{data['job']}"
    if data.get("schedule"):
        return f"schedules/{data['schedule']}"
    return f"{data['collection']}s/{data['name']}" if "collection" in data else ""
