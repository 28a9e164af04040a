"""Dates are given as `MM-DD` in 2025, or in full. All is said on Wednesday 12 March 2025."""

from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from teddy.language import dates, identify
from teddy.language.dates import When

TODAY = date(2025, 3, 12)


def said(text, zone="Europe/London", hour=15):
    return dates.when(text, datetime(2025, 3, 12, hour, 30, tzinfo=ZoneInfo(zone)))


def days(written):
    return [date.fromisoformat(d if len(d) > 5 else f"2025-{d}") for d in written.split("..")]


def table(rows):
    pairs = [tuple(map(str.strip, row.split("|"))) for row in rows.strip().splitlines()]
    return pytest.mark.parametrize(("text", "expected"), pairs)


def sentences(rows):
    return pytest.mark.parametrize("text", [row.strip() for row in rows.strip().splitlines()])


@table("""
    my exam is on friday                              | 03-14
    my exam is this Wednesday                         | 03-12
    my exam is on Wednesday                           | 03-19
    The user has a job interview next Friday at 10am. | 03-21
    we got married last saturday                      | 03-08
    my flight is sat morning                          | 03-15
    dr appt tmrw                                      | 03-13
    I passed my driving test today                    | 03-12
    driving test the day after tomorrow               | 03-14
    starting the new job on the 1st                   | 04-01
    new job 1st of next month                         | 04-01
    The owner's sister marries on June 14th, 2026.    | 2026-06-14
    my op is the twenty-first of May                  | 05-21
    my scan is on jan 9                               | 2026-01-09
    exam 2025-04-03                                   | 04-03
    surgery 25/3                                      | 03-25
    operation is in a fortnight                       | 03-26
    I quit smoking three weeks ago                    | 02-19
    a week on friday is my viva                       | 03-21
    viva in 3 weeks on friday                         | 04-04
    exam on friday 14 march                           | 03-14
    exam on Tuesday next week                         | 03-18
    my exam is next week, probably tuesday            | 03-18
    the fair is on the second Sunday in June          | 06-08
    we're going to my mum's for christmas             | 12-25
    flying home on Good Friday                        | 04-18
""")
def test_a_named_day_is_resolved(text, expected):
    assert said(text) == When(*days(expected))


@table("""
    I had surgery on Monday                      | 03-10
    I have surgery on Monday                     | 03-17
    got a puppy on saturday                      | 03-08
    got an interview on saturday                 | 03-15
    Got the job, start Monday                    | 03-17
    I had a rough start on Monday                | 03-10
    I was visiting mum on Sunday                 | 03-09
    I signed up on Monday                        | 03-10
    I signed up for the marathon on 21 September | 09-21
    Excited for the concert on Friday            | 03-14
    I was diagnosed in January                   | 01-01..01-31
    I told my boss I'm leaving in January        | 2026-01-01..2026-01-31
    I found out today that my op is on 3 May     | 05-03
""")
def test_the_tense_decides_between_the_last_and_the_coming(text, expected):
    assert said(text) == When(*days(expected))


@table("""
    We're moving to Porto next month!         | 04-01..04-30
    I have exams next week                    | 03-17..03-23
    camping this weekend                      | 03-15..03-16
    camping next weekend                      | 03-22..03-23
    I'm retiring next year                    | 2026-01-01..2026-12-31
    baby is due mid july                      | 07-11..07-20
    we move end of the month                  | 03-21..03-31
    holiday first week of june                | 06-01..06-07
    we move in two months                     | 05-01..05-31
    went to italy last summer                 | 2024-06-01..2024-08-31
    going skiing next winter                  | 12-01..2026-02-28
    away from 3 to 10 May                     | 05-03..05-10
    I'm away June 3-10, 2026                  | 2026-06-03..2026-06-10
    Dec 28 - Jan 3 I'm in Oslo                | 12-28..2026-01-03
    I'm off mon-wed next week                 | 03-17..03-19
    we're in spain for two weeks from monday  | 03-17..03-30
    I'm in Berlin until Friday                | 03-12..03-14
""")
def test_a_span_or_a_vague_time_has_a_last_day(text, expected):
    assert said(text) == When(*days(expected))


@table("""
    moved from Tuesday to Friday                        | 03-14
    exam got moved from the 14th to the 21st            | 03-21
    My surgery was moved from 3 to 10 May               | 05-10
    the trip got pushed to Oct 2-5                      | 10-02..10-05
    Interview is now on Thursday instead of Tuesday     | 03-13
    the wedding was in June but we moved it to October  | 10-01..10-31
""")
def test_a_moved_event_has_its_new_date(text, expected):
    assert said(text) == When(*days(expected))


@table("""
    my sons birthday is 9 June              | 06-09
    my birthday was yesterday               | 2026-03-11
    its our 10th anniversary on saturday    | 03-15
    my daughter April turns 7 on Friday     | 03-14
    mums birthday is in june                | 06-01..06-30
    The owner was born on 3 May 1990.       | 05-03
    my birthday is feb 29                   | 2028-02-29
    Mi hija cumple 7 el viernes             | 03-14
    我的生日是十二月二十五号                | 12-25
""")
def test_birthdays_and_anniversaries_recur(text, expected):
    assert said(text) == When(*days(expected), yearly=True)


@table("""
    Mia's birthday party is on Saturday         | 03-15
    We fly to Rome on Friday for my birthday    | 03-14
    my niece was born yesterday                 | 03-11
""")
def test_a_party_or_a_birth_happens_once(text, expected):
    assert said(text) == When(*days(expected))


@sentences("""
    I swim on Tuesdays
    I have choir every Monday
    I have yoga Tuesday nights
    I work Monday to Friday
    rent is due on the 1st
    We go to Cornwall in August every year
    I get hay fever in spring
    I've lived here since 2019
    I've been vegan since January
    We got married on 14 June 2015
    I broke my leg two years ago
    I was born in May
    I haven't seen my dad in two months
    I'm allergic to nuts, what can I cook tonight?
    I cancelled my trip in June
    I'm not going to the wedding on Saturday
    Je nage le mardi
    Voy a nadar los martes
    Vivo en Madrid hace 3 años
    Ich trinke jeden Morgen Kaffee
    Vado in piscina il martedì
    我每周二游泳
    毎週火曜日に泳ぎます
""")
def test_habits_history_and_what_is_called_off_are_facts(text):
    assert said(text) is None


@sentences("""
    I may go to Spain
    I march 5 miles with the band
    my daughter April is 7
    I'm married to June
    my dog is called Friday
    I'm 47
    I sat in the sun
    I own 2/3 of the house
    my pain is 7/10
    I live on the 3rd floor
    I was the first in my family to go to uni
    I drive a 2015 Civic
    I use python 3.11.2
    Ich bin 25.
    Mi hijo se llama Julio
""")
def test_words_that_only_look_like_dates_give_none(text):
    assert said(text) is None


@sentences("""
    my operation is soon
    I'm getting married
    the exam is either monday or tuesday
    my op was supposed to be friday but its been postponed
    i have an exam on 31 february
    exam on Tuesday 14 March
""")
def test_an_event_whose_date_is_unclear_has_none(text):
    assert said(text) == When()


@table("""
    Ich habe nächste Woche Dienstag eine Prüfung          | 03-18
    Ich fliege vom 3. bis 10. Mai nach Rom                | 05-03..05-10
    Ich hatte vor drei Tagen eine OP                      | 03-09
    Ich habe am 3.4. einen Termin                         | 04-03
    Der Termin wurde von Dienstag auf Freitag verschoben  | 03-14
    Mañana por la mañana tengo una entrevista             | 03-13
    Nos mudamos el mes que viene                          | 04-01..04-30
    El lunes me operaron                                  | 03-10
    J'ai un entretien vendredi prochain                   | 03-14
    Je pars du 3 au 10 mai                                | 05-03..05-10
    J'ai déménagé il y a deux semaines                    | 02-26
    Tenho uma consulta na sexta-feira                     | 03-14
    Vou viajar daqui a duas semanas                       | 03-26
    Ho un esame la settimana prossima                     | 03-17..03-23
    Mi sposo a giugno                                     | 06-01..06-30
    我下周五有面试                                        | 03-21
    我上周一去了上海                                      | 03-03
    2026年6月14日结婚                                     | 2026-06-14
    来週の金曜日に面接があります                          | 03-21
    ５月３日から１０日まで旅行します                      | 05-03..05-10
    6月下旬に引っ越します                                 | 06-21..06-30
""")
def test_other_languages_are_understood(text, expected):
    assert said(text) == When(*days(expected))


@pytest.mark.parametrize(
    ("text", "zone", "expected"),
    [
        ("my exam is on 05/04", "Europe/London", When(date(2025, 4, 5))),
        ("my exam is on 05/04", "America/Chicago", When(date(2025, 5, 4))),
        ("my exam is on 05/04", "America/Toronto", When()),
        ("my exam is on 05/04", "UTC", When()),
        ("my exam is on 25/04", "UTC", When(date(2025, 4, 25))),
        ("mi examen es el 05/04", "UTC", When(date(2025, 4, 5))),
        ("mi examen es el 05/04", "America/Chicago", When()),
        ("we move this winter", "Australia/Sydney", When(*days("06-01..08-31"))),
    ],
)
def test_the_zone_and_language_settle_the_order_of_numbers_and_the_seasons(text, zone, expected):
    assert said(text, zone) == expected


@table("""
    my exam is tomorrow         | 03-12..03-13
    my exam is on Wednesday     | 03-12
    I got engaged tonight       | 03-11
""")
def test_just_after_midnight_the_evening_is_not_yet_over(text, expected):
    assert said(text, hour=0) == When(*days(expected))


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        (When(), None),
        (When(date(2025, 3, 11)), None),
        (When(TODAY), TODAY),
        (When(date(2025, 3, 1), date(2025, 3, 31)), date(2025, 3, 1)),
        (When(date(2020, 3, 11), yearly=True), date(2026, 3, 11)),
        (When(date(2028, 2, 29), yearly=True), date(2026, 2, 28)),
    ],
)
def test_the_next_occurrence_is_the_turn_under_way_or_to_come(when, expected):
    assert dates.next_occurrence(when, TODAY) == expected


@table("""
    03-11               | yesterday
    03-12               | today
    03-15               | in 3 days, on Saturday
    03-09               | 3 days ago, on Sunday
    04-02               | in 3 weeks
    2024-02-06          | 13 months ago
    03-15..03-16        | this weekend
    04-01..04-30        | next month
    09-01..09-30        | in September 2025
    03-10..03-13        | ends tomorrow
    03-01..03-11        | ended yesterday
    03-13..03-20        | between tomorrow and 8 days from now
""")
def test_distance_is_told_in_words(text, expected):
    assert dates.distance(When(*days(text)), TODAY) == expected


def test_a_birthday_just_gone_is_not_a_year_off():
    assert dates.distance(When(date(2026, 3, 11), yearly=True), TODAY) == "yesterday"


@table("""
    what did I do in May 2023?            | 2023-05-01..2023-05-31
    that restaurant last spring           | 2024-03-01..2024-05-31
    the book in June                      | 2024-06-01..2024-06-30
    what is on in June                    | 06-01..06-30
    what is the book I read in June       | 2024-06-01..2024-06-30
    where did we go in 2022               | 2022-01-01..2022-12-31
    what happened on 7 July, 2023?        | 2023-07-07..2023-07-07
    my runs in the last 3 weeks           | 02-19..03-12
    what have I read since January        | 01-01..03-12
""")
def test_a_question_names_a_period(text, expected):
    assert dates.period(text, TODAY) == tuple(days(expected))


def test_a_question_without_a_time_names_no_period():
    assert dates.period("May I ask what my sister is called?", TODAY) is None


@table("""
    Exam moved from Tuesday to the 21st!    | Tuesday;the 21st
    İ'm away 3-10 May                       | 3-10 May
    Ich hatte vor drei Tagen eine OP        | vor drei Tagen
    我下周五有面试                          | 下周五
""")
def test_date_phrases_are_found_in_the_original_text(text, expected):
    assert [text[start:end] for start, end in dates.date_phrases(text)] == expected.split(";")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("my cat is called 小白", "en"),
        ("Ich bin gegen Nüsse allergisch", "de"),
        ("Soy enfermera y vivo en Sevilla", "es"),
        ("Je suis infirmière à Lyon", "fr"),
        ("Eu sou enfermeira em Braga", "pt"),
        ("Sono infermiera e ho due figli", "it"),
        ("我对花生过敏", "zh"),
        ("猫を飼っています", "ja"),
        ("ok", None),
    ],
)
def test_a_sentences_language_is_told_or_left_unsure(text, expected):
    assert identify.of(text) == expected


WORDS = """
    in on the of to from for until - , . and next last this early end was is moved born birthday ago
    a 0 1 3 29 31 999 1900 2024 2099 31st 0th 2/30 00/00/00 2025-13-01 ² ٣ days week weekend months
    years friday sat today tomorrow feb may december winter easter el de hace am 月 日 下 周 の
""".split()  # noqa: SIM905


@settings(max_examples=400, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join) | st.text(),
    st.datetimes(timezones=st.just(UTC)) | st.just(datetime(2024, 2, 29, tzinfo=UTC)),
)
def test_any_text_at_any_time_gives_ordered_dates_or_none(text, said_at):
    when, today = dates.when(text, said_at), said_at.date()
    if when:
        assert when.until is None or when.on < when.until
        assert dates.distance(when, today)
    if named := dates.period(text, today):
        assert named[0] <= named[1]
    assert all(0 <= start < end <= len(text) for start, end in dates.date_phrases(text))


@pytest.mark.parametrize(
    "text", ["Me cambiaron la cita al viernes 20.", "J'ai un examen vendredi 20 à 10h"]
)
def test_a_number_after_a_weekday_is_the_day_of_the_month(text):
    said_at = datetime(2026, 2, 9, 12, tzinfo=UTC)
    assert dates.of_event(text, said_at).on == date(2026, 2, 20)
