"""Puts the situations of `teddy model check` to the same model with release 93bba07's prompt.

    TEDDY_MODEL_URL=… python -m benchmarks.dreaming.release_prompt ANSWERS.json

The prompt and its rules are read from git. Answers are kept in the file, so that a run can be taken
up again. The release is shown every exchange, which is more than its own runs would have seen.
"""

import asyncio
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from teddy.dreaming.model_check import situations, trials
from teddy.dreaming.model_check.situations import Situation
from teddy.models.chat import Chat, Reply
from teddy.models.endpoint import Endpoint
from teddy.settings import load_settings


def released(module: str) -> dict[str, Any]:
    source = subprocess.check_output(["git", "show", f"93bba07:shared/teddy/{module}.py"])
    names: dict[str, Any] = {"__name__": __name__}
    exec(source, names)
    return names


def released_chat(situation: Situation) -> Chat:
    brief, contract = situation.brief, released("contracts/dreaming")["Brief"]
    due = [s.id for each in brief.occasions if each.kind == "follow_up" for s in each.sources]
    old = contract(**{name: getattr(brief, name) for name in contract.model_fields})
    chat: Chat = released("model/dreaming_prompt")["chat"](old, "", due, 20_000)
    return chat


async def ask(chat: Chat) -> str:
    async with Endpoint(load_settings()) as endpoint:
        return await endpoint.ask(chat)


def main(file: Path) -> None:
    answers = json.loads(file.read_text()) if file.exists() else {}
    read_draft = released("rules/answers")["read_draft"]
    today, then = [], []
    for situation in situations.load():
        if situation.name not in answers:
            answers[situation.name] = asyncio.run(ask(released_chat(situation)))
            file.write_text(json.dumps(answers, indent=1))
        brief, answer = situation.brief, answers[situation.name]
        trial = trials.judge(situation, Reply(answer), 0)
        draft = read_draft(answer, brief.run_id, [s.id for s in brief.sources], situation.now)
        today.append(trial)
        then.append(trial.model_copy(update={"decision": draft.decision if draft else "refused"}))
        said = trial.draft.message if trial.draft else ""
        print(f"{situation.name}: {trial.expected}; {trial.fault or trial.decision} {said!r}")
    for rules, judged in (("today's rules", today), ("its own rules", then)):
        report = trials.Report.of("", judged)
        print(
            f"By {rules}: {report.right} right, {report.unwelcome} unwelcome, "
            f"{report.refused} refused"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
