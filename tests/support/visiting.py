"""A person on a page: what they press, and the words that they see."""

from playwright.sync_api import expect


class Visit:
    """Fails at its end if a script broke or the page is wider than its window."""

    def __init__(self, page):
        self.page = page
        self._faults = []
        page.on("pageerror", lambda error: self._faults.append(error))
        page.on("dialog", lambda dialog: self._faults.append(dialog.message) or dialog.dismiss())
        page.on("console", lambda line: "Policy" in line.text and self._faults.append(line.text))

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        if not failure:
            assert not self._faults
            assert self.fits()

    def fits(self):
        return self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    def control(self, name, within=None):
        controls = (within or self.page).locator("a, button, summary")
        return (
            controls.filter(visible=True)
            .filter(has=self.page.locator(f'xpath=self::*[normalize-space()="{name}"]'))
            .first
        )

    def unfold(self, name, within=None):
        self.control(name, within).press("Enter")

    def go(self, name, within=None):
        """By keyboard, a link or a button that leads to another page."""
        with self.page.expect_navigation():
            self.control(name, within).press("Enter")

    def fill(self, label, text, within=None):
        (within or self.page).get_by_label(label).first.fill(text)

    def part(self, id):
        return self.page.locator(f"#{id}")

    def sees(self, words, within=None):
        expect(within or self.page.locator("body")).to_contain_text(words, use_inner_text=True)

    def sees_no(self, words, within=None):
        expect(within or self.page.locator("body")).not_to_contain_text(words, use_inner_text=True)
