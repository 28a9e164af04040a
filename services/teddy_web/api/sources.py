"""The exchanges that are kept."""

from fastapi import APIRouter

from teddy.contracts.recall import InConversation
from teddy.operations import erasing, recall
from teddy.operations.erasing import Erasure
from teddy_web.access import CONTROL, RECALL, Teddy

router = APIRouter(prefix="/v1/profiles/{name}/sources", tags=["recall"], dependencies=[RECALL])


@router.get("/{source_id}")
def get_source(teddy: Teddy, name: str, source_id: str) -> InConversation:
    """The whole exchange, with its neighbours."""
    return recall.exchange(teddy, name, source_id)


@router.delete("/{source_id}", dependencies=[CONTROL])
def delete_source(
    teddy: Teddy, name: str, source_id: str, whole: bool = False, dry_run: bool = False
) -> Erasure:
    """Erases it, or with `whole` its conversation, and the entries that rest on nothing else.

    With `dry_run` it only says what would go.
    """
    return erasing.source(teddy, name, source_id, whole=whole, dry_run=dry_run)
