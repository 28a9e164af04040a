"""Taking messages from the `poll` channel."""

from teddy.contracts.channels import PollChannel
from teddy.contracts.outbox import Attempt, Outgoing
from teddy.db import revisions
from teddy.dreaming import send_attempts
from teddy.errors import Conflict
from teddy.profiles import profiles
from teddy.profiles.profiles import Profile
from teddy.queues import Service
from teddy.runtime import Runtime


def take(runtime: Runtime, name: str) -> list[Outgoing]:
    """Taking a message is its one send: nobody gets it again, whatever becomes of the answer."""
    with runtime.db.read() as tx:
        if not send_attempts.is_waiting(tx, _polled(profiles.get(tx, name))):
            return []
    with runtime.db.write() as tx:
        revisions.refuse_newer(tx)
        profile_id = _polled(profiles.get(tx, name, lock=True))
        taken = send_attempts.commit_to_sending(tx, [profile_id], polled=True)
        send_attempts.record(tx, {each.receipt: Attempt.ACCEPTED for each in taken})
    runtime.nudge(Service.STATUS)
    return [each.letter.for_a_bot() for each in taken]


def _polled(profile: Profile) -> int:
    if not isinstance(profile.settings.dreaming.channel, PollChannel):
        raise Conflict("the profile's channel is not poll; set dreaming.channel.kind=poll")
    return profile.id
