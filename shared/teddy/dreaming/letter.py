"""What a channel is given to send."""

from dataclasses import dataclass, field

from teddy.contracts.outbox import Outgoing
from teddy.contracts.receipts import Origin


@dataclass(frozen=True, slots=True)
class Letter:
    run_id: str
    profile: str
    origin: Origin | None = field(repr=False)
    text: str = field(repr=False)

    def for_a_bot(self) -> Outgoing:
        return Outgoing(
            run_id=self.run_id,
            profile=self.profile,
            route=self.origin.route if self.origin else None,
            session=self.origin.session if self.origin else None,
            text=self.text,
        )
