"""Recognises text that may hold a secret. Lore is kept for good, so doubt counts as a yes."""

import re
import unicodedata

_NAMES_A_SECRET = re.compile(
    r"""
    pass[ -]?(?:word|wd|phrase|code|key) | \b(?:pwd?|pins?|otp|2fa|cvv|cvc|ssn|iban)\b
    | secret(?!ar) | credential | confidential | mnemonic | maiden\ name | social\ security
    | (?:api|access|private|ssh|licen[cs]e|recovery|wi-?fi|auth|bearer)[ _-]?(?:key|token|code)
    | (?:seed|recovery|backup|memorable|safe)\ (?:phrase|word) | security\ (?:question|answer|code)
    | between\ (?:us|you\ and\ me) | off\ the\ record
    | keep\ (?:this|it|that)\ (?:private|quiet|to)
    | (?:don't|dont|do\ not|never)\ (?:tell|share|remember|save|store|record|repeat)
    | (?:nobody|no[ -]one)\ (?:else\ )?knows | (?:never|haven't|not)\ told
    | contrase[nñ]a | passwort | kennwort | geheim | mot\ de\ passe | \bsenha | segre[dt]
    | parola\ d'ordine | wachtwoord | пароль | секрет | 密码 | 密碼 | 秘密 | パスワード | 暗証
    """,
    re.VERBOSE,
)
# Too common to silence a whole exchange, but no sentence with one of them is quoted.
_HINTS_AT_A_SECRET = re.compile(
    r"""
    \b(?: keys? | tokens? | codes? | pass | combination | combo | unlocks? | username
        | hidden | hide | (?:log|sign)(?:s|ged|ed)?[ -]?(?:in|into|on)
        | number | clave | código | codice )\b
    | \d(?:[ .-]?\d){4}                       # card, account, identity and phone numbers
    | \b(?!(?:19|20)\d\d\b)\d{3}              # short codes, but not years
    | [^\W\d_]\d | \d(?!(?:st|nd|rd|th|s|k|km|kg|m|am|pm)\b)[^\W\d]  # hunter2, but not 3rd or 5km
    | \S{25} | \w[@_=$#%*!^\\]\w | ://
    """,
    re.VERBOSE,
)


def names_a_secret(text: str) -> bool:
    """Whether the text speaks of a secret, which any sentence near it may then spell out."""
    return bool(_NAMES_A_SECRET.search(_plain(text)))


def may_hold_a_secret(sentence: str) -> bool:
    return names_a_secret(sentence) or bool(_HINTS_AT_A_SECRET.search(_plain(sentence)))


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())
