"""Whether a proposer's answer keeps Ambient's contract."""

from teddy.contracts.ambient import Packet, Proposal
from teddy.models.answers import parse


def read_proposal(answer: str, packet: Packet) -> Proposal | None:
    proposal = parse(Proposal, answer)
    if proposal is None or proposal.execution_id != packet.execution_id:
        return None
    if sorted(proposal.source_ids) != sorted(packet.source_ids):
        return None
    cited = {id for entry in proposal.lore for id in entry.source_ids}
    return proposal if cited <= set(packet.source_ids) else None
