"""Following an agent's home. It is a path on the server, so only the admin may name or see one."""

from typing import Annotated

from fastapi import APIRouter, Path

from teddy.agents import registry
from teddy.contracts.agents import NAME
from teddy.contracts.feeds import Feed
from teddy.errors import NotFound
from teddy.operations import feeds
from teddy.operations.feeds import FeedView
from teddy_web.access import ADMIN, Teddy

router = APIRouter(prefix="/v1/profiles/{name}", tags=["messages"], dependencies=[ADMIN])

AgentName = Annotated[str, Path(pattern=NAME, examples=["hermes"])]


@router.get("/feeds")
def list_feeds(teddy: Teddy, name: str) -> dict[str, FeedView]:
    """By agent."""
    return feeds.followed(teddy, name)


@router.put("/feeds/{agent}")
def follow_agent(teddy: Teddy, name: str, agent: AgentName, feed: Feed) -> FeedView:
    """From now on the intake service reads this home's store into the profile."""
    feeds.follow(teddy, name, feed, agent)
    return get_feed(teddy, name, agent)


@router.get("/feeds/{agent}")
def get_feed(teddy: Teddy, name: str, agent: AgentName) -> FeedView:
    if (view := feeds.show(teddy, name, agent)) is None:
        raise NotFound(f"the profile follows no {registry.get(agent).title} home")
    return view


@router.delete("/feeds/{agent}", status_code=204)
def unfollow_agent(teddy: Teddy, name: str, agent: AgentName) -> None:
    """What was taken in stays."""
    feeds.unfollow(teddy, name, agent)
