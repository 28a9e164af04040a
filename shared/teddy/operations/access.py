"""Making, checking and revoking tokens, and logging in to the dashboard with them."""

import hashlib
import hmac
import secrets
from datetime import timedelta
from urllib.parse import urlencode

from teddy import home
from teddy.access import logins, tokens
from teddy.access.logins import Kind, Login
from teddy.contracts.access import ADMIN, Grant, Link, NewToken, Scope, Token, TokenRequest
from teddy.db.database import Transaction
from teddy.errors import Forbidden, NotFound, TeddyError
from teddy.profiles import profiles
from teddy.runtime import Runtime

LINK_LIFETIME = timedelta(minutes=15)
COOKIE_LIFETIME = timedelta(days=30)

_SCRAPER = Grant(frozenset({Scope.METRICS}))
_WITH_PAGES = {Scope.STATUS, Scope.SCENE, Scope.LORE, Scope.RECALL}


def create_token(runtime: Runtime, name: str | None, request: TokenRequest) -> NewToken:
    """For the named profile, or with no name for all of them."""
    if name is not None and Scope.METRICS in request.scopes:
        raise TeddyError("the scope metrics is only for a token of all profiles")
    secret = f"teddy_{secrets.token_urlsafe(32)}"
    with runtime.db.write() as tx:
        profile_id, now = _profile_id(tx, name, lock=True), tx.now()
        token = Token(
            id=secrets.token_hex(6),
            profile=name,
            scopes=[scope for scope in Scope if scope in request.scopes],
            label=request.label,
            created_at=now,
            expires_at=now + request.expires_in if request.expires_in else None,
        )
        tokens.add(tx, token, profile_id, _token_digest(secret))
        if request.user:
            tokens.claim(tx, token.id, [request.user])
    picture = f"{runtime.settings.public_address}/embed/{secret}"
    return NewToken(**dict(token), token=secret, embed_url=picture if token.grant.embeds else None)


def list_tokens(runtime: Runtime, name: str | None) -> list[Token]:
    """The named profile's tokens, or with no name those that reach all profiles."""
    with runtime.db.read() as tx:
        return tokens.of_profile(tx, _profile_id(tx, name))


def every_token(runtime: Runtime, limit: int, skipped: int = 0) -> list[Token]:
    """The newest first."""
    with runtime.db.read() as tx:
        return tokens.page(tx, limit, skipped)


def revoke_token(runtime: Runtime, name: str | None, token_id: str) -> None:
    """A token of the named profile, or any if there is no name. Its logins end with it."""
    with runtime.db.write() as tx:
        if not tokens.remove(tx, token_id, _profile_id(tx, name)):
            raise NotFound("there is no token with that id")


def grant_of_token(runtime: Runtime, secret: str) -> Grant | None:
    """The configured tokens need no database, so they work while it is away."""
    digest, scraper = _token_digest(secret), runtime.settings.metrics_token
    if hmac.compare_digest(digest, _token_digest(home.admin_token(runtime.settings))):
        return ADMIN
    if scraper and hmac.compare_digest(digest, _token_digest(scraper.get_secret_value())):
        return _SCRAPER
    with runtime.db.read() as tx:
        token = tokens.with_digest(tx, digest, tx.now())
    return token.grant if token else None


def grant_of_cookie(runtime: Runtime, cookie: str) -> Grant | None:
    with runtime.db.read() as tx:
        login = logins.find(tx, Kind.COOKIE, _login_digest(runtime, cookie), tx.now())
        return _grant_of(tx, login)


def create_link(runtime: Runtime, grant: Grant = ADMIN, name: str | None = None) -> Link:
    """An address that logs in once with this grant, and opens the named profile's page."""
    with runtime.db.write() as tx:
        _profile_id(tx, name)
        code, login = _add_login(runtime, tx, Kind.LINK, grant, LINK_LIFETIME)
    query = f"?{urlencode({'profile': name})}" if name else ""
    url = f"{runtime.settings.public_address}/login/{code}{query}"
    return Link(url=url, expires_at=login.expires_at)


def log_in(runtime: Runtime, grant: Grant) -> str:
    """A cookie that carries the grant for as long as its token lasts."""
    with runtime.db.write() as tx:
        return _add_login(runtime, tx, Kind.COOKIE, grant, COOKIE_LIFETIME)[0]


def use_link(runtime: Runtime, code: str) -> Grant | None:
    with runtime.db.write() as tx:
        return _grant_of(tx, logins.take(tx, Kind.LINK, _login_digest(runtime, code), tx.now()))


def log_out(runtime: Runtime, cookie: str) -> None:
    with runtime.db.write() as tx:
        logins.take(tx, Kind.COOKIE, _login_digest(runtime, cookie), tx.now())


def _add_login(
    runtime: Runtime, tx: Transaction, kind: Kind, grant: Grant, lifetime: timedelta
) -> tuple[str, Login]:
    if not (grant.admin or grant.token_id) or not grant.scopes & _WITH_PAGES:
        raise Forbidden("the dashboard needs a token with the scope status, scene, lore or recall")
    secret, now = secrets.token_urlsafe(32), tx.now()
    login = Login(grant.token_id, now + lifetime)
    logins.add(tx, kind, _login_digest(runtime, secret), login, now)
    return secret, login


def _grant_of(tx: Transaction, login: Login | None) -> Grant | None:
    if login is None:
        return None
    if login.token_id is None:
        return ADMIN
    token = tokens.with_id(tx, login.token_id, tx.now())
    return token.grant if token else None


def _profile_id(tx: Transaction, name: str | None, *, lock: bool = False) -> int | None:
    return None if name is None else profiles.get(tx, name, lock=lock).id


def _token_digest(secret: str) -> str:
    """A stored token is 256 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _login_digest(runtime: Runtime, secret: str) -> str:
    """Keyed with the admin token, so that changing that ends every login."""
    key = home.admin_token(runtime.settings).encode()
    return hmac.new(key, secret.encode(errors="replace"), hashlib.sha256).hexdigest()
