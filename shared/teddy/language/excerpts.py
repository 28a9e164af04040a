"""The part of a long text that shows why a query found it."""

from teddy.contracts.ambient import GAP, SIDE_LENGTH, Source
from teddy.language import terms
from teddy.language.text import Span, parts, sentences


def excerpt(text: str, query: str, length: int) -> str:
    """On one line. It begins with the sentence that holds most of the query's words."""
    text = " ".join(text.split())
    if len(text) <= length:
        return text
    start, end = _best(text, sentences(text), query)
    start = 0 if end <= length else start
    rest = text[start:]
    return ("…" if start else "") + (rest if len(rest) <= length else f"{rest[:length].rstrip()}…")


def best_parts(source: Source, query: str) -> Source:
    """Of each long side, the part that holds most of the query's words."""
    update = {}
    for side in ("user", "assistant"):
        if len(text := getattr(source, side)) > SIDE_LENGTH:
            start, end = _best(text, parts(text, SIDE_LENGTH - 2 * len(GAP)), query)
            update[side] = (
                f"{GAP * (start > 0)}{text[start:end].strip()}{GAP * (end < len(text))}".strip()
            )
    return source.model_copy(update=update) if update else source


def _best(text: str, spans: list[Span], query: str) -> Span:
    sought = {term for word in terms.of_query(query) if not word.light for term in word.terms}
    return max(spans, key=lambda span: len(sought.intersection(terms.of_text(text[slice(*span)]))))
