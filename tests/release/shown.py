"""What the public API shows of stored data."""

from pydantic_core import to_jsonable_python

from teddy.operations import access, feeds, field_book, profiles, scenes, status


def shown(runtime, tokens):
    grants = [access.grant_of_token(runtime, token) for token in tokens]
    return to_jsonable_python(
        {
            "grants": [[grant.profile, sorted(grant.scopes)] for grant in grants],
            "profiles": {name: _of_profile(runtime, name) for name in profiles.names(runtime)},
        }
    )


def _of_profile(runtime, name):
    runs = status.history(runtime, name).items
    return {
        "settings": profiles.show(runtime, name).model_dump(exclude={"paused_until"}),
        "feed": feeds.show(runtime, name, "hermes"),
        "tokens": access.list_tokens(runtime, name),
        "scene": scenes.scene(runtime, name),
        "field_book": field_book.entries(runtime, name, limit=50).items,
        "runs": {run.run_id: run.job for run in runs},
    }
