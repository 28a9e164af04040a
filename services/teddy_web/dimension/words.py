"""What the picture shows, for someone who cannot see it."""

from teddy.contracts.scene import (
    Activity,
    Focus,
    Location,
    Mode,
    Momentum,
    SceneKind,
    SceneState,
    SceneView,
)

_PLACES = {
    Location.DEN: "in the den",
    Location.WORKSHOP: "in the workshop",
    Location.KITCHEN: "in the kitchen",
    Location.GARDEN: "in the garden",
    Location.LIBRARY: "in the library",
    Location.ROAD: "on the road",
    Location.OFFICE: "in the office",
    Location.STUDIO: "in the studio",
    Location.GYM: "in the gym",
    Location.PORCH: "on the porch",
}
_POSES = {
    Activity.RESTING: "resting with a mug of cocoa",
    Activity.FIXING: "fixing an alarm clock",
    Activity.PLANNING: "planning over a map",
    Activity.LEARNING: "learning from a big book",
    Activity.MAKING: "making a striped scarf",
    Activity.CHATTING: "chatting on the telephone",
}
_PROPS = {
    Focus.GENERAL: "a pot of honey",
    Focus.TECHNOLOGY: "a toy robot",
    Focus.HOME: "a doll's house",
    Focus.KNOWLEDGE: "a globe on a pile of books",
    Focus.LEISURE: "a guitar and a ball",
    Focus.MONEY: "a piggy bank",
    Focus.HEALTH: "a doctor's bag and an apple",
    Focus.PEOPLE: "two small friends",
}
_LIGHTS = {
    Mode.CALM: "The light is calm and clear",
    Mode.URGENT: "The light is an urgent, stormy amber",
    Mode.PLAYFUL: "The light is bright and playful",
    Mode.TENDER: "The light is a tender, rosy dusk",
}
_PROGRESS = {
    Momentum.STEADY: "things are going steadily",
    Momentum.STARTING: "something new is starting",
    Momentum.BLOCKED: "something is in the way",
    Momentum.FINISHED: "something has just been finished",
}


def describe(view: SceneView) -> str:
    """One or two plain sentences. Only a fresh scene gives away its categories."""
    scene = view.scene
    if view.state is SceneState.NONE:
        return "Teddy is asleep. There is no scene yet."
    if view.state is SceneState.STALE or scene is None:
        return "Teddy is asleep. The last scene has ended."
    if view.kind is SceneKind.FALLBACK:
        return (
            "Teddy is resting in the quiet den. "
            "This is a fallback scene: there was conversation, but no usable reading of it."
        )
    return (
        f"Teddy is {_PLACES[scene.location]}, {_POSES[scene.activity]}, "
        f"beside {_PROPS[scene.focus]}. {_LIGHTS[scene.mode]}, and {_PROGRESS[scene.momentum]}."
    )
