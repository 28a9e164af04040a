"""What `/teddy` answers."""

from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from .client import Teddy

HINT = "[scene | why | pause 3d | resume]"
_USAGE = """\
/teddy scene: the current scene
/teddy why: why Teddy wrote or kept silent, and what it waits for
/teddy pause 3d: no messages for that long, or with no length until you resume
/teddy resume: lift the pause"""


def answer(teddy: Teddy, typed: str) -> str:
    match typed.lower().split():
        case [] | ["scene"]:
            return _scene(teddy)
        case ["why"]:
            return _why(teddy)
        case ["pause", *length]:
            until = teddy.post("/pause", duration=" ".join(length) or None)["paused_until"]
            return f"Paused until {_when(until, _zone(teddy))}. /teddy resume lifts it."
        case ["resume"]:
            if until := teddy.post("/resume")["paused_until"]:
                return (
                    f"All profiles stay paused until {_when(until, _zone(teddy))}; "
                    "`teddy resume --all` lifts that."
                )
            return "Resumed."
    return _USAGE


def _scene(teddy: Teddy) -> str:
    view = teddy.get("/scene")
    if view["state"] == "none":
        return "No scene yet. One follows the first finished conversation."
    until = _when(view["expires_at"], _zone(teddy))
    if view["scene"] is None:
        return f"The scene is stale: its lease ended {until}."
    categories = (f"{name} {value}" for name, value in view["scene"].items() if name != "metrics")
    kind = "Fallback scene" if view["kind"] == "fallback" else "Scene"
    return f"{kind}: {', '.join(categories)}. Fresh until {until}."


def _why(teddy: Teddy) -> str:
    status = teddy.get("/status")
    dreaming, zone, lines = status["dreaming"], ZoneInfo(status["timezone"]), []
    if run := dreaming["last_run"]:
        explained = teddy.get(f"/runs/{run['run_id']}/explanation")
        when = _when(run["queued_at"], zone)
        lines.append(f"Last time ({when}): {explained['run']['category']}. {_told(explained)}")
    waits = [dreaming["waiting"], *dreaming["gates"], (status["intake"] or {}).get("waiting")]
    for wait in {each["reason"]: each for each in waits if each}.values():
        until = f" Until {_when(wait['until'], zone)}." if wait["until"] else ""
        lines.append(f"Now: {_told(wait)}{until}")
    if dreaming["next_slot"]:
        lines.append(f"Next chance to write: {_when(dreaming['next_slot'], zone)}.")
    return "\n".join(lines)


def _told(finding: dict[str, Any]) -> str:
    return " ".join(filter(None, [finding["meaning"], finding["advice"]]))


def _zone(teddy: Teddy) -> ZoneInfo:
    return ZoneInfo(teddy.get("")["timezone"] or "UTC")


def _when(instant: str, zone: ZoneInfo) -> str:
    moment = datetime.fromisoformat(instant)
    if moment.year >= 9000:
        return "further notice"
    return f"{moment.astimezone(zone):%a %d %b %H:%M %Z}"
