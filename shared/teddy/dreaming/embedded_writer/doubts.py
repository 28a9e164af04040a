"""Why the writer keeps silent, as the journal tells the owner."""

from enum import Enum


class Doubt(Enum):
    LANGUAGE = "Teddy cannot write in that language without a chat model"
    UNCLEAR = "it is not clear what the occasion is"
    SOMEONE_ELSES = "it seems to be somebody else's"
    ROUTINE = "it sounds like routine"
    UNSETTLED = "it did not sound settled"
    PRIVATE = "it is too private to bring up unasked"
    GRIEF = "there has been a loss"
    VAGUE = "its date is too vague"
    NOT_NOW = "this is not the moment"
    WRITTEN = "Teddy has already written about it"
    HUSHED = "you asked not to hear of it"
    ALONE = "you asked to be left alone"
    OFF = "it seems to have been called off or moved"
    CHANGED = "something you said since may have changed it"
    TOLD = "you may already have said how it went"
