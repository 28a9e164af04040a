"""Answers a packet with a scene, from the encoder and the trained heads. Lore is Memory's."""

from pathlib import Path

from teddy.contracts.ambient import Packet, Proposal
from teddy.contracts.scene import Scene
from teddy.language.scene.categories import categories, focuses
from teddy.language.scene.evidence import Exchange
from teddy.language.scene.heads import Weights
from teddy.language.scene.metrics import measure
from teddy.models import encoders
from teddy.models.encoder import Read
from teddy.models.encoder_files import ENGLISH, locate


class EmbeddedProposer:
    """For one thread at a time. The same packet always gets the same proposal."""

    def __init__(self, folder: Path) -> None:
        self._encoder = encoders.loaded(locate(folder), ENGLISH)
        self._weights = Weights.load()

    def propose(self, packet: Packet) -> Proposal:
        return propose(packet, self._encoder.read, self._weights)


def propose(packet: Packet, read: Read, weights: Weights) -> Proposal:
    exchanges = [Exchange(read(source.user), read(source.assistant)) for source in packet.sources]
    metrics = measure(packet.sources, focuses(exchanges, weights))
    return Proposal(
        execution_id=packet.execution_id,
        source_ids=packet.source_ids,
        scene=Scene.model_validate({**categories(exchanges, weights), "metrics": metrics}),
    )
