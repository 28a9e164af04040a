"""Following a Hermes home. It is a path on the server, so only the admin may name or see one."""

from fastapi import APIRouter

from teddy.contracts.hermes import Feed
from teddy.errors import NotFound
from teddy.operations import feeds
from teddy.operations.feeds import FeedView
from teddy_web.access import ADMIN, Teddy

router = APIRouter(prefix="/v1/profiles/{name}/feed", tags=["messages"], dependencies=[ADMIN])


@router.put("")
def follow(teddy: Teddy, name: str, feed: Feed) -> FeedView:
    """From now on the intake service reads this home's store into the profile."""
    feeds.follow(teddy, name, feed)
    return get_feed(teddy, name)


@router.get("")
def get_feed(teddy: Teddy, name: str) -> FeedView:
    if (view := feeds.show(teddy, name)) is None:
        raise NotFound("the profile follows no Hermes home")
    return view


@router.delete("", status_code=204)
def unfollow(teddy: Teddy, name: str) -> None:
    """What was taken in stays."""
    feeds.unfollow(teddy, name)
