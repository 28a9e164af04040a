"""The part of a long text that shows why a query found it."""

from teddy.memory.rules import terms
from teddy.memory.rules.wording import sentences


def excerpt(text: str, query: str, length: int) -> str:
    """On one line. It begins with the sentence that holds most of the query's words."""
    text = " ".join(text.split())
    if len(text) <= length:
        return text
    sought = {term for word in terms.of_query(query) if not word.light for term in word.terms}
    start, end = max(
        sentences(text),
        key=lambda span: len(sought.intersection(terms.of_text(text[slice(*span)]))),
    )
    start = 0 if end <= length else start
    rest = text[start:]
    return ("…" if start else "") + (rest if len(rest) <= length else f"{rest[:length].rstrip()}…")
