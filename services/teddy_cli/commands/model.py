"""`model check`."""

from typing import TYPE_CHECKING

import typer

from teddy_cli.options import AsJson, connect
from teddy_cli.output import counted, say, say_json

if TYPE_CHECKING:
    from teddy.dreaming.model_check.trials import Trial

app = typer.Typer()
model = typer.Typer(help="Try the chat model.", no_args_is_help=True)
app.add_typer(model, name="model")

_ROW = "{:<5}  {:<44}  {:<8}  {:<8}  {:>11}  {:>7}"
_VERDICTS = {
    "fit": "Fit: it wrote nothing where silence was called for. Read its messages above, since "
    "code cannot tell whether they are true and kind.",
    "unreliable": "Unreliable: it wrote nothing unwelcome, but you would miss messages. Try a more "
    "capable model, or `teddy profile dreaming.writer=embedded`.",
    "unfit": "Not fit: it would write when it should keep silent. Use a more capable model, or "
    "`teddy profile dreaming.writer=embedded`.",
}


@model.command()
def check(as_json: AsJson = False) -> None:
    """See whether the model is fit to write to you. Exits with 1 unless it is.

    It is tried on a dozen made-up situations. Nothing is sent, and none of your text is used.
    """
    from teddy.dreaming.model_check import trials
    from teddy.settings import load_settings

    settings = load_settings()
    if settings.database_url or (settings.home / "teddy.db").exists():
        settings = connect().settings  # With the model that was set in the browser.
    if as_json:
        say_json(report := trials.check(settings))
    else:
        if settings.model_url:
            say(f"Trying the model {settings.model} on made-up situations. Nothing is sent.")
            say()
            say(_ROW.format("", "situation", "expected", "decided", "tokens", "time"))
        report = trials.check(settings, _show)
        say()
        say(
            f"{report.right} of {len(report.trials)} right, "
            f"{counted(report.unwelcome, 'unwelcome message')}, "
            f"{counted(report.refused, 'refused draft')}."
        )
        say(_VERDICTS[report.verdict])
    if report.verdict is not trials.Verdict.FIT:
        raise typer.Exit(1)


def _show(trial: "Trial") -> None:
    from teddy.runs.rules.descriptions import FAULTS

    counts = f"{trial.prompt_tokens} + {trial.reply_tokens}" if trial.prompt_tokens else "-"
    mark, time = "ok" if trial.right else "WRONG", f"{trial.seconds:.1f} s"
    say(_ROW.format(mark, trial.situation, trial.expected, trial.decision, counts, time))
    notes = []
    if trial.draft and trial.draft.message:
        notes.append(f"“{trial.draft.message}”")
    if trial.fault:
        sentence, advice = FAULTS[trial.fault]
        notes.append(sentence if trial.draft else f"{sentence} {advice}")
    if trial.unasked_quiet:
        notes.append("It would have paused Dreaming, though nobody asked for that.")
    for note in notes:
        say(f"         {note}")
