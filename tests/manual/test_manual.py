"""The manual's links lead somewhere, and its pages for owners need no glossary."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("benchmarks/*/*.md")]
_EVERYDAY = {"run", "reading", "link", "draft"}
"""Words of the glossary that an owner's page uses in their ordinary sense."""


def prose(page):
    return re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL)


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in PAGES:
        for file, anchor in re.findall(r'(?:\]\(|src=")(?!http)([^)"#]*)#?([^)"]*)', prose(page)):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert broken == []


@pytest.mark.parametrize("page", sorted(ROOT.glob("docs/owner/*.md")), ids=lambda page: page.name)
def test_an_owners_page_has_no_word_of_the_glossary(page):
    rows = re.findall(r"^\| (?!word )(.*?) \|", prose(ROOT / "docs/glossary.md"), re.MULTILINE)
    words = {word for row in rows for word in row.split(", ")} - _EVERYDAY
    text = re.sub(r"\]\(.*?\)", "", prose(page))
    assert re.findall(rf"(?i)\b(?:{'|'.join(words)})s?\b", text) == []
