from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from teddy.language.dates import repeats
from teddy.language.reminder_text import Unclear, next_time, read

LONDON = ZoneInfo("Europe/London")
WEDNESDAY = datetime(2026, 3, 4, 14, 10, tzinfo=LONDON)


@pytest.mark.parametrize(
    ("text", "at", "task"),
    [
        ("remind me tomorrow at 9 to pay rent", "03-05 09:00", "pay rent"),
        ("Remind me to call Mum at 5pm tomorrow please", "03-05 17:00", "call Mum"),
        ("tomorrow at 9 book dinner for friday", "03-05 09:00", "book dinner for friday"),
        ("in 1 hour 30 min check the oven", "03-04 15:40", "check the oven"),
        ("tonight at 9 lock up", "03-04 21:00", "lock up"),
        ("tomorrow morning at 7 run", "03-05 07:00", "run"),
        ("switch the oven on at 6pm", "03-04 18:00", "switch the oven on"),
        ("put the dryer on in 5 minutes", "03-04 14:15", "put the dryer on"),
        ("check in tomorrow at 7am", "03-05 07:00", "check in"),
        ("bring the plants in on friday at 8pm", "03-06 20:00", "bring the plants in"),
        ("at 9am stretch", "03-05 09:00", "stretch"),
        ("water every plant tomorrow at 10", "03-05 10:00", "water every plant"),
        ("on 3 May at 14:00 send the weekly report", "05-03 14:00", "send the weekly report"),
        ("remind me friday at noon about the 3pm meeting", "03-06 12:00", "the 3pm meeting"),
        ("tomorrow at 8 he comes in 2 hours", "03-05 08:00", "he comes in 2 hours"),
        ("Erinnere mich morgen um 9 Uhr an die Miete", "03-05 09:00", "die Miete"),
        ("Recuérdame mañana a las 9 pagar el alquiler", "03-05 09:00", "pagar el alquiler"),
        ("rappelle-moi demain à 9h de payer le loyer", "03-05 09:00", "payer le loyer"),
        ("明天早上8点提醒我交房租", "03-05 08:00", "交房租"),
    ],
)
def test_a_request_is_split_into_its_time_and_its_task(text, at, task):
    asked = read(text, WEDNESDAY)
    assert (f"{asked.at:%m-%d %H:%M}", asked.task, asked.repeats) == (at, task, None)


@pytest.mark.parametrize(
    ("text", "in_words"),
    [
        ("every weekday at 8 pills", "every weekday at 08:00"),
        ("pills on the first of the month at 9", "on the 1st of every month at 09:00"),
        ("every month on the 22nd at 10:00 pills", "on the 22nd of every month at 10:00"),
        ("pills on the 31st of each month at 6pm", "on the last day of every month at 18:00"),
        ("every monday and thursday at 18:30 pills", "every Monday and Thursday at 18:30"),
        ("pills on the ٣rd of each month at 6pm", "on the 3rd of every month at 18:00"),
        ("pills on sundays at 7pm", "every Sunday at 19:00"),
        ("every evening at 7 pills", "every day at 19:00"),
        ("jeden Montag um 8 Uhr pills", "every Monday at 08:00"),
    ],
)
def test_a_repeat_is_told_in_words_that_mean_the_same_again(text, in_words):
    asked = read(text, WEDNESDAY)
    assert (repeats.in_words(asked.repeats), asked.task) == (in_words, "pills")
    assert read(in_words, WEDNESDAY).repeats == asked.repeats


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("tomorrow call the bank", "at what time?"),
        ("today at 9am eat", "has passed"),
        ("tomorrow at 7 run", "07:00 or 19:00"),
        ("at 9 call Bo", "today at 21:00, or tomorrow at 09:00"),
        ("at 9am book the table for friday", "on which day?"),
        ("next week at 9am dentist", "on which day exactly?"),
        ("every other friday at 9am timesheet", "how often?"),
        ("on the 30th of every month at 9am rent", "how often?"),
        ("tomorrow at 3pm EST standup", "your own clock"),
        ("tomorrow at quarter to 5pm leave", "at what time exactly"),
    ],
)
def test_a_time_that_is_past_missing_or_ambiguous_is_asked_about(text, question):
    with pytest.raises(Unclear) as asked:
        read(text, WEDNESDAY)
    assert question in str(asked.value)


@pytest.mark.parametrize("cron", ["0 8 * * *", "30 1 * * *"])
def test_a_daily_time_comes_once_on_each_day_of_a_year(cron):
    times = [next_time(cron, WEDNESDAY)]
    for _ in range(365):
        times.append(next_time(cron, times[-1]))

    assert [each.date() for each in times] == [times[0].date() + timedelta(n) for n in range(366)]
    assert len([each for each in times if each.time() != times[0].time()]) == (cron[0] == "3")
