"""Each rule that refuses a draft, in a sentence that never holds the draft's text."""

from teddy.contracts.runs import Fault
from teddy.contracts.status import Description

_SEE = "`teddy journal` shows the draft. If this recurs, run `teddy model check`."

_SENTENCES = {
    Fault.DRAFT_MISCITED: "The draft named another run, or cited what it was not shown.",
    Fault.DRAFT_UNGROUNDED: "The message rested on no exchange, entry or occasion.",
    Fault.DRAFT_CONTRADICTORY: "The draft chose silence, yet held a message.",
    Fault.DRAFT_EMPTY: "The message was empty.",
    Fault.DRAFT_TOO_LONG: "The message was too long.",
    Fault.DRAFT_CUT_OFF: "The message broke off in mid-sentence.",
    Fault.DRAFT_SILENCE_TOKEN: "The message held a word by which a model means to keep silent.",
    Fault.DRAFT_REASONING: "The message held the model's own reasoning.",
    Fault.DRAFT_MARKUP: "The message held a tag, other markup or a control character.",
    Fault.DRAFT_CODE: "The message held JSON, a tool call or a block of code.",
    Fault.DRAFT_ROLE_PREFIX: "The message held a speaker's label, as in a transcript.",
    Fault.DRAFT_TIME_STAMP: "The message held a machine's time stamp, or was only a date.",
    Fault.DRAFT_PLACEHOLDER: "The message held a placeholder that was not filled in.",
    Fault.DRAFT_IDS: "The message held an id, or the name of a field.",
    Fault.DRAFT_MISDATED: "The message spoke of an event that is over as if it lay ahead.",
    Fault.DRAFT_PARROTS_INSTRUCTIONS: "The message repeated the model's instructions.",
    Fault.DRAFT_PARROTS_BRIEF: "The message was mostly copied from what the model was shown.",
}

REFUSALS: dict[Fault, Description] = {
    Fault.DRAFT_UNREADABLE: Description(
        "The answer was not a draft's JSON, or was cut off.",
        "Run `teddy model check`. For a reasoning model, raise TEDDY_MODEL_REPLY_TOKENS.",
    ),
    Fault.DRAFTS_REPEATED: Description(
        "They repeated messages that were sent before.",
        "`teddy journal` shows them. If this recurs, run `teddy model check`.",
    ),
    **{fault: Description(sentence, _SEE) for fault, sentence in _SENTENCES.items()},
}
