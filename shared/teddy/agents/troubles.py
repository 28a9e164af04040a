"""What status says of a feed that is not read, unless its agent has words of its own."""

from teddy.agents.agent import Agent, Connectable
from teddy.contracts.feeds import Trouble
from teddy.contracts.runs import Waiting
from teddy.contracts.status import Wait


def explain(agent: Agent, trouble: Trouble) -> Wait:
    match trouble:
        case Trouble.ABSENT:
            reason, cause = Waiting.STORE_ABSENT, "it is not where it was"
            advice = f"Start {agent.title} once."
            if isinstance(agent, Connectable):
                advice = f"Start {agent.title} once, or run `teddy connect {agent.name}` again."
        case Trouble.LOCKED:
            reason, cause = Waiting.STORE_LOCKED, "another program has locked it"
            advice = f"If this lasts, restart {agent.title}."
        case Trouble.UNREADABLE:
            reason, cause = Waiting.STORE_UNREADABLE, "Teddy cannot read it"
            advice = "Check its permissions."
        case Trouble.UNKNOWN_LAYOUT:
            reason, cause = Waiting.STORE_UNKNOWN_LAYOUT, "its layout is not one that Teddy knows"
            advice = f"Bring Teddy and {agent.title} up to date. Nothing is lost meanwhile."
    meaning = f"{agent.title}'s store is unavailable: {cause}."
    return Wait(reason=reason, meaning=meaning, advice=advice)


def behind(agent: Agent) -> Wait:
    return Wait(
        reason=Waiting.INTAKE_BEHIND,
        meaning=f"Intake has not read {agent.title}'s latest conversations.",
        advice="If this lasts, run `teddy doctor`.",
    )


def unknown(name: str) -> Wait:
    return Wait(
        reason=Waiting.INTAKE_BEHIND,
        meaning=f"The profile follows {name}, an agent that this Teddy does not know.",
        advice="Install the agent's package again, or stop following it.",
    )
