"""Changing any number of entries at once. The page that follows offers to undo it."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response
from pydantic import BaseModel, Field, Json, TypeAdapter

from teddy.contracts.access import Scope
from teddy.contracts.memory import Entry, EntryChanges, State
from teddy.contracts.statements import NAME_LENGTH, About, Relation, Topic
from teddy.contracts.values import Text
from teddy.operations import field_book, profiles
from teddy_web.access import Teddy
from teddy_web.dashboard.field_book import Place, Undo, back, show
from teddy_web.dashboard.rendering import see
from teddy_web.dashboard.visitors import needs
from teddy_web.dashboard.wording import counted

router = APIRouter(
    prefix="/profiles/{name}/lore", dependencies=[needs(Scope.LORE), needs(Scope.CONTROL)]
)

_MOST = 500
_Id = Annotated[int, Field(ge=1, le=2**53)]
_Changes = Annotated[dict[_Id, EntryChanges], Field(max_length=_MOST)]
_DONE = {
    "pin": ("Pinned {}.", EntryChanges(pinned=True)),
    "private": (
        "Your agent is no longer told {}. Recall still finds it.",
        EntryChanges(private=True),
    ),
    "tell": ("Your agent may be told {} again.", EntryChanges(private=False)),
    "dismiss": ("Dismissed {}.", EntryChanges(state="dismissed")),
}


class _Asked(BaseModel):
    do: Literal["pin", "private", "tell", "dismiss", "move"]
    ids: list[_Id] = Field([], max_length=_MOST)
    topic: Topic = Topic.OTHER
    relation: Relation | None = None
    person: Text = Field("", max_length=NAME_LENGTH)

    @property
    def moved(self) -> EntryChanges:
        """A name with "me" left chosen means someone else."""
        name = self.person.strip() or None
        relation = Relation.OTHER if name and self.relation is Relation.OWNER else self.relation
        about = relation and About(relation=relation, name=name)
        return EntryChanges(topic=self.topic, about=about)


class _Undoing(BaseModel):
    changes: Json[_Changes]


@router.post("/several")
def change(
    request: Request, teddy: Teddy, name: str, place: Place, asked: Annotated[_Asked, Form()]
) -> Response:
    said, changes = _DONE.get(asked.do, ("Moved {}.", asked.moved))
    before = field_book.change_several(teddy, name, dict.fromkeys(asked.ids, changes))
    if not before:
        return back(name, place, "none_ticked", None)
    undoing = {entry.id: _undoing(entry, changes) for entry in before}
    written = TypeAdapter(_Changes).dump_json(undoing, exclude_unset=True).decode()
    undo = Undo(said.format(counted(len(before), "entry", "entries")), written)
    return show(request, teddy, name, place, undo=undo)


@router.post("/several/undo")
def undo(teddy: Teddy, name: str, place: Place, asked: Annotated[_Undoing, Form()]) -> Response:
    field_book.change_several(teddy, name, asked.changes)
    return back(name, place, "taken_back", None)


@router.post("/topics/{topic}")
def keep_private(
    teddy: Teddy, name: str, topic: Topic, private: Annotated[bool, Form()]
) -> Response:
    others = set(profiles.show(teddy, name).memory["private_topics"]) - {topic}
    profiles.put(
        teddy, name, {"memory": {"private_topics": sorted(others | {topic} if private else others)}}
    )
    return see(f"/profiles/{name}/lore", done="set")


def _undoing(entry: Entry, changes: EntryChanges) -> EntryChanges:
    if changes.state:
        return EntryChanges(state="current") if entry.state is State.CURRENT else EntryChanges()
    changed = {name for name in changes.model_fields_set if getattr(changes, name) is not None}
    return EntryChanges(**{name: getattr(entry, name) for name in changed})
