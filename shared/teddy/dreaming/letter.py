"""What a channel is given to send."""

from dataclasses import dataclass, field

from teddy.contracts.receipts import Origin


@dataclass(frozen=True, slots=True)
class Letter:
    run_id: str
    profile: str
    origin: Origin | None = field(repr=False)
    text: str = field(repr=False)
