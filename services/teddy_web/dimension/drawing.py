"""Turns a scene into one self-contained SVG. The art itself is in `templates/`."""

from datetime import datetime
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from teddy.contracts.scene import SceneKind, SceneState, SceneView
from teddy_web.dimension.words import describe

SPELL_SECONDS = 3.2
SPELL_STARTS = [80 * n + 3 * n * n for n in range(24)]
"""The picture moves for a spell at each of these seconds, ever more rarely, for about an hour."""

# In this order, since each draws with the ones before it.
_KIT = ("palette.svg", "pen.svg", "light.svg", "furniture.svg", "nature.svg", "bear.svg")


def draw(view: SceneView, now: datetime) -> str:
    """The picture as of `now`. It falls asleep by itself when the scene's lease ends."""
    lease_left = (view.expires_at - now).total_seconds() if view.expires_at else 0
    if view.state is SceneState.FRESH and lease_left <= 0:
        view = SceneView(state=SceneState.STALE)
    scene = view.scene if view.state is SceneState.FRESH else None
    picture = _templates().get_template("scene.svg")
    return picture.render(
        scene=scene,
        fallback=view.kind is SceneKind.FALLBACK,
        never_woken=view.state is SceneState.NONE,
        lease_left=lease_left,
        spell=SPELL_SECONDS,
        spell_starts=SPELL_STARTS,
        description=describe(view),
    )


@cache
def _templates() -> Environment:
    """The templates, each of which may use the kit's colours and macros without importing them."""
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    for part in _KIT:
        exports = vars(templates.get_template(f"kit/{part}").module)
        templates.globals.update({name: it for name, it in exports.items() if name[0] != "_"})
    return templates
