"""The scene: five categories and three metrics. Each enum's first value is the fallback's."""

from datetime import datetime
from enum import StrEnum, auto
from typing import Annotated

from pydantic import Field

from teddy.contracts.values import Contract


class Location(StrEnum):
    DEN = auto()
    WORKSHOP = auto()
    KITCHEN = auto()
    GARDEN = auto()
    LIBRARY = auto()
    ROAD = auto()
    OFFICE = auto()
    STUDIO = auto()
    GYM = auto()
    PORCH = auto()


class Activity(StrEnum):
    RESTING = auto()
    FIXING = auto()
    PLANNING = auto()
    LEARNING = auto()
    MAKING = auto()
    CHATTING = auto()


class Focus(StrEnum):
    GENERAL = auto()
    TECHNOLOGY = auto()
    HOME = auto()
    KNOWLEDGE = auto()
    LEISURE = auto()
    MONEY = auto()
    HEALTH = auto()
    PEOPLE = auto()


class Mode(StrEnum):
    CALM = auto()
    URGENT = auto()
    PLAYFUL = auto()
    TENDER = auto()


class Momentum(StrEnum):
    STEADY = auto()
    STARTING = auto()
    BLOCKED = auto()
    FINISHED = auto()


Level = Annotated[int, Field(strict=True, ge=0, le=5)]


class Metrics(Contract):
    energy: Level
    depth: Level
    variety: Level


class Scene(Contract):
    location: Location
    activity: Activity
    focus: Focus
    mode: Mode
    momentum: Momentum
    metrics: Metrics


class SceneKind(StrEnum):
    PROPOSAL = auto()
    FALLBACK = auto()


class SceneState(StrEnum):
    FRESH = auto()
    STALE = auto()
    NONE = auto()


class SceneView(Contract):
    """A profile's latest scene as a consumer may see it: with categories only while fresh."""

    state: SceneState = SceneState.NONE
    revision: int | None = None
    kind: SceneKind | None = None
    scene: Scene | None = None
    as_of: datetime | None = None
    published_at: datetime | None = None
    expires_at: datetime | None = None
