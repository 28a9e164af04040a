"""What became of runs, and what Teddy is waiting for."""

from typing import Annotated

from fastapi import APIRouter, Query

from teddy.contracts.spending import Spending
from teddy.contracts.status import Explanation, Fleet, HistoryPage, ProfileStatus, Week
from teddy.operations import spending, status
from teddy_web.access import STATUS, Teddy
from teddy_web.filters import CategoryFilter, JobFilter

router = APIRouter(prefix="/v1", tags=["status"], dependencies=[STATUS])


@router.get("/profiles/{name}/status")
def get_status(teddy: Teddy, name: str) -> ProfileStatus:
    return status.profile_status(teddy, name)


@router.get("/profiles/{name}/history")
def get_history(
    teddy: Teddy,
    name: str,
    job: JobFilter = None,
    category: CategoryFilter = None,
    cursor: str | None = None,
    limit: Annotated[int, Query(ge=1, le=status.LONGEST_PAGE)] = status.PAGE_SIZE,
) -> HistoryPage:
    """Newest first."""
    return status.history(teddy, name, job=job, category=category, cursor=cursor, limit=limit)


@router.get("/profiles/{name}/week")
def get_week(teddy: Teddy, name: str) -> Week:
    """The runs of the last seven local days."""
    return status.week(teddy, name)


@router.get("/profiles/{name}/spending")
def get_spending(
    teddy: Teddy, name: str, days: Annotated[int, Query(ge=1, le=90)] = spending.DAYS
) -> Spending:
    """The chat model's tokens, by day and job."""
    return spending.show(teddy, name, days)


@router.get("/profiles/{name}/runs/{run_id}/explanation")
def explain_run(teddy: Teddy, name: str, run_id: str) -> Explanation:
    """The run's timeline, its reason in a sentence, and what to do about it."""
    return status.explain(teddy, name, run_id)


@router.get("/status")
def get_fleet(teddy: Teddy) -> Fleet:
    """Of all profiles, and of the services."""
    return status.fleet(teddy)
