"""The token that `teddy connect` gives an agent's plugin."""

from dataclasses import dataclass, field
from typing import Self

from teddy.contracts.access import Grant, Scope, TokenRequest
from teddy.operations import access
from teddy.runtime import Runtime

SCOPES = (Scope.SCENE, Scope.LORE, Scope.STATUS, Scope.CONTROL, Scope.RECALL)
REACH = "the scene, field book, past conversations, status and control of that profile"


@dataclass(frozen=True)
class PluginToken:
    """The one that a plugin has saved. It is never widened: connecting again replaces it."""

    runtime: Runtime
    profile: str
    secret: str = field(repr=False)
    grant: Grant | None
    """None unless the token still works, and is this profile's."""

    @classmethod
    def of(cls, runtime: Runtime, profile: str, secret: str) -> Self:
        grant = access.grant_of_token(runtime, secret) if secret else None
        return cls(runtime, profile, secret, grant if grant and grant.profile == profile else None)

    @property
    def is_current(self) -> bool:
        return self.grant is not None and self.grant.scopes.issuperset(SCOPES)

    def renewed(self, label: str) -> str:
        """The secret to save."""
        if self.is_current:
            return self.secret
        request = TokenRequest(scopes=list(SCOPES), label=label)
        new = access.create_token(self.runtime, self.profile, request)
        self.revoke()
        return new.token

    def revoke(self) -> None:
        if self.grant and self.grant.token_id:
            access.revoke_token(self.runtime, self.profile, self.grant.token_id)
