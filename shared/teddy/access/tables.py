"""Who may do what. No secret is stored, only its digest."""

from sqlalchemy import BigInteger, Column, ForeignKey, Table, Text

from teddy.db.columns import Holds, Instant, metadata, required

# A token with no profile reaches all of them.
tokens = Table(
    "tokens",
    metadata,
    Column("id", Text, primary_key=True),
    Column("profile_id", BigInteger, ForeignKey("profiles.id", ondelete="CASCADE"), index=True),
    required("digest", Text, unique=True),
    required("label", Text),
    required("scopes", Text),
    required("created_at", Instant),
    Column("expires_at", Instant),
    # Digests of what a chat app calls the one whose token it is.
    Column("person", Text),
    info={"holds": Holds.SETTINGS},
)

# One-time links and dashboard cookies. One with no token is the admin's.
logins = Table(
    "logins",
    metadata,
    Column("digest", Text, primary_key=True),
    required("kind", Text),
    Column("token_id", Text, ForeignKey("tokens.id", ondelete="CASCADE"), index=True),
    required("expires_at", Instant, index=True),
    info={"holds": Holds.NO_PROFILE},
)
