"""Runs by hand."""

from typing import Literal

from fastapi import APIRouter

from teddy.contracts.runs import Job, RunItem
from teddy.contracts.values import Contract
from teddy.operations import runs
from teddy.operations.preview import Preview, preview
from teddy_web.access import CONTROL, LORE, STATUS, Teddy

router = APIRouter(prefix="/v1/profiles/{name}", tags=["runs"])


class RunRequest(Contract):
    job: Literal["ambient", "dreaming", "memory"]


class Started(Contract):
    run_id: str


@router.post("/runs", status_code=202, dependencies=[CONTROL])
def start_run(teddy: Teddy, name: str, body: RunRequest) -> Started:
    """Runs the job now. Dreaming's gates still apply."""
    return Started(run_id=runs.run(teddy, name, Job(body.job)))


@router.get("/runs/{run_id}", dependencies=[STATUS])
def get_run(teddy: Teddy, name: str, run_id: str) -> RunItem:
    return runs.item(teddy, name, run_id)


@router.post("/runs/{run_id}/cancel", dependencies=[CONTROL])
def cancel_run(teddy: Teddy, name: str, run_id: str) -> RunItem:
    return runs.cancel(teddy, name, run_id)


@router.post("/channel/test", status_code=202, dependencies=[CONTROL])
def test_channel(teddy: Teddy, name: str) -> Started:
    """Sends a fixed text through the channel. The run says whether it arrived."""
    return Started(run_id=runs.test_channel(teddy, name))


@router.post("/preview", dependencies=[CONTROL, LORE])
def preview_dreaming(teddy: Teddy, name: str) -> Preview:
    """Asks the model for a draft and lists the gates that hold. Sends and changes nothing."""
    return preview(teddy, name)
