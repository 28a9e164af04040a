"""What was really said in a row, without what Hermes wrote around it or in its place."""

import json
import re

from teddy.contracts.values import storable

_PARTS = "\x00json:"
_SUMMARIES = ("[CONTEXT COMPACTION", "[CONTEXT SUMMARY]", "[PRIOR CONTEXT")
_AROUND_A_SUMMARY = re.compile(
    r"\[PRIOR CONTEXT.*?\](?P<before>.*?)\[END OF PRIOR CONTEXT"
    r"|.*--- END OF CONTEXT SUMMARY[^\n]*---(?P<after>.*)",
    re.DOTALL,
)
_SKILL = "[IMPORTANT: The user has invoked the "
_BESIDE_A_SKILL = re.compile(
    r".*instruction alongside the skill invocation: (.*?)(?:\n\n\[Runtime note:|\Z)", re.DOTALL
)
_AUTO_LOADED = re.compile(r'\[IMPORTANT: The "[^\n]*" skill is auto-loaded')
_SKILLS_END = re.compile(
    r""".*\n\[Skill\ directory: (?:.(?!\n\n))*.
        (?: \n\n (?: \[Skill\  | \[This\ skill | Load\ any\ of\ these ) (?:.(?!\n\n))*. )*
      | .*\n\n
    """,
    re.VERBOSE | re.DOTALL,
)
"""The owner's words follow the last skill's closing notes, or else are the last paragraph."""
_OTHERS_WORDS = re.compile(r"\[Thread context\b(?:.*\[End of thread context\]|.*)", re.DOTALL)
_PROMPTS = (
    "[ASYNC DELEGATION",
    "[Background process ",
    "[Continuing toward ",
    "[Cron delivery: ",
    "[Delivered from ",
    "[IMPORTANT: ",
    "[Session was just handed off",
    "[SYSTEM:",
    "[System:",
    "[The work looks complete",
    "[Your active task list",
    "You just executed tool calls but returned an empty response.",
    "You've reached the maximum number of tool-calling iterations allowed.",
)
"""Hermes prompts its model in the user's role."""
_AROUND_AN_INTERJECTION = re.compile(
    r"""^ (?: \[/?OUT-OF-BAND\ USER\ MESSAGE .*
            | Gateway\ message\ origin\ \(JSON\ data .* (?: \s* ^\{.* )?
              (?: \n Do\ not\ guess\ a\ reply\ destination .* )?
          ) \n*
    """,
    re.VERBOSE | re.MULTILINE,
)
"""What Hermes puts around a message that comes while it is still at work."""
_LEADING_NOTES = re.compile(
    r"""(?: \s* (?: \[Replying\ to .*? "\] (?=\n)
                  | \[Voice\ input [^\]]* \]
                  | \[(?: System\ note: | Note:\ model\ | Triggering\ message | USER\ INITIATED
                        | (?:The\ user|User)\ (?:sent|attached) | If\ you\ need\ a\ closer\ look
                        | Voice\ channel | Attached\ image
                      ) .*? \] (?=\ *(?:\n|\Z)) ) )*
    """,
    re.VERBOSE | re.DOTALL,
)


def text_of(content: object) -> str:
    """Of a list of parts, those that are text."""
    if not isinstance(content, str):
        return ""
    if content.startswith(_PARTS):
        content = "\n".join(_text_parts(content.removeprefix(_PARTS)))
    return storable(content).strip()


def holds_summary(text: str) -> bool:
    return text.startswith(_SUMMARIES)


def by_owner(text: str) -> str:
    """Empty if the row holds no words of the owner's."""
    if holds_summary(text):
        kept = _AROUND_A_SUMMARY.match(text)
        text = (kept and (kept["before"] or kept["after"])) or ""
    text = _AROUND_AN_INTERJECTION.sub("", _OTHERS_WORDS.sub("", text))
    text = _LEADING_NOTES.sub("", text, count=1).strip()
    if _AUTO_LOADED.match(text) and (skills := _SKILLS_END.match(text)):
        return by_owner(text[skills.end() :].strip())
    if text.startswith(_SKILL):
        instruction = _BESIDE_A_SKILL.match(text)
        return instruction[1].strip() if instruction else ""
    return "" if text.startswith(_PROMPTS) else text


def _text_parts(encoded: str) -> list[str]:
    try:
        parts = json.loads(encoded)
    except (ValueError, RecursionError):
        return []
    texts = []
    for part in parts if isinstance(parts, list) else [parts]:
        match part:
            case str(text) | {"type": "text" | "input_text" | "output_text", "text": str(text)}:
                if not text.startswith("[Attached image"):
                    texts.append(text)
    return texts
