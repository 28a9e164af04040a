"""Proposes the scene whose words are nearest to the packet's."""

from enum import StrEnum
from pathlib import Path
from typing import TypeVar

import numpy as np

from teddy.contracts.ambient import Packet, Proposal
from teddy.contracts.scene import Activity, Focus, Location, Metrics, Mode, Momentum, Scene
from teddy_proposal.embedded.encoder import Encoder, Floats
from teddy_proposal.embedded.files import locate

Value = TypeVar("Value", bound=StrEnum)


class EmbeddedProposer:
    def __init__(self, folder: Path) -> None:
        self._encoder = Encoder(locate(folder))

    def propose(self, packet: Packet) -> Proposal:
        turns = [self._encoder.embed(f"{s.user} {s.assistant}") for s in packet.sources]
        meaning = np.mean(turns, axis=0)
        scene = Scene(
            location=self._nearest(Location, meaning),
            activity=self._nearest(Activity, meaning),
            focus=self._nearest(Focus, meaning),
            mode=self._nearest(Mode, meaning),
            momentum=self._nearest(Momentum, meaning),
            metrics=Metrics(energy=min(len(turns), 5), depth=1, variety=1),
        )
        return Proposal(execution_id=packet.execution_id, source_ids=packet.source_ids, scene=scene)

    def _nearest(self, values: type[Value], meaning: Floats) -> Value:
        return max(values, key=lambda value: float(self._encoder.embed(value) @ meaning))
