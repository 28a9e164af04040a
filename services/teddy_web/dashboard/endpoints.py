"""The page Models, on which the admin sets and tries the chat model and the relay's upstream."""

from fastapi import APIRouter, Depends, Request, Response

from teddy.contracts.relay import SavedEndpoint
from teddy.errors import Invalid, checked
from teddy.operations import endpoints
from teddy.runs.saved_endpoints import Which
from teddy.runtime import Runtime
from teddy_web.access import Teddy
from teddy_web.dashboard.clock import local_now
from teddy_web.dashboard.rendering import Refused, Typed, page
from teddy_web.dashboard.visitors import only_admin

router = APIRouter(prefix="/models", dependencies=[Depends(only_admin)])

_EXPECTED = {
    "url": "give an address such as http://127.0.0.1:11434/v1, with the key in its own field",
    "key": "a key is one line of plain letters, digits and signs",
    "model": "a model's name is one line of plain letters, digits and signs",
}


@router.get("")
def models(request: Request, teddy: Teddy) -> Response:
    return _page(request, teddy)


@router.post("/{which}")
def save(request: Request, teddy: Teddy, which: Which, typed: Typed) -> Response:
    given = {name: typed.get(name, "").strip() for name in _EXPECTED}
    try:
        if (action := typed.get("action", "save")) != "try":
            endpoints.save(
                teddy, which, checked(SavedEndpoint, given) if action == "save" else None
            )
    except Invalid as error:
        causes = {name: _EXPECTED[name] for name in error.causes}
        return _page(request, teddy, Refused(which, given | {"key": ""}, causes))
    tried = {} if action == "remove" else {which: endpoints.trouble(teddy, which)}
    return _page(request, teddy, tried=tried)


def _page(
    request: Request, teddy: Runtime, refused: Refused | None = None, tried: object = ()
) -> Response:
    return page(
        request,
        "endpoints.html",
        422 if refused else 200,
        now=local_now(request, teddy),
        shown={"model": endpoints.show(teddy, "model"), "chat": endpoints.show(teddy, "chat")},
        refused=refused,
        tried=tried,
    )
