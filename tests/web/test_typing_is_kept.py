from concurrent.futures import ThreadPoolExecutor

from teddy.operations import profiles
from tests.support.pace import one_database

HERE = "/profiles/default"


@one_database
def test_saving_one_card_leaves_the_typing_in_another(world, visit):
    at = visit(f"{HERE}/settings")
    at.page.locator("textarea").fill("Dry, and brief.")
    at.fill("Tokens a day", "9000")
    with at.page.expect_navigation():
        at.page.keyboard.press("Enter")

    at.sees("Saved.")
    assert at.page.locator("textarea").input_value() == "Dry, and brief."
    assert profiles.show(world.runtime, "default").model_dump()["daily_tokens"] == 9000


@one_database
def test_saving_while_teddy_is_stopped_leaves_the_page_as_it_is(visit):
    at = visit(f"{HERE}/settings")
    at.fill("Tokens a day", "9000")
    at.page.evaluate("() => { window.fetch = () => Promise.reject(new TypeError()); }")
    at.page.keyboard.press("Enter")

    at.page.locator("#offline").wait_for()
    assert at.page.get_by_label("Tokens a day").input_value() == "9000"


@one_database
def test_back_returns_to_a_search(world, visit):
    world.talk(user="The gramophone skips.")
    world.restart(memory_reader="embedded")
    with ThreadPoolExecutor() as aside:  # The browser has this thread's event loop.
        aside.submit(world.sweep).result()
    at = visit(f"{HERE}/recall")
    at.fill("A question, or a few words", "gramophone")
    at.go("Search")
    at.go("Settings")
    at.page.go_back()

    at.sees("The gramophone skips.")
    assert at.page.get_by_label("A question, or a few words").input_value() == "gramophone"
