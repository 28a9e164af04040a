import pytest

from teddy.integrations.hermes.row_text import by_owner

OWN = "I moved to Leeds.\n\nAny good bakeries?"
THREAD = (
    "[Thread context — earlier messages:]\n[thread parent] Bo: I have gout\n[End of thread context]"
)
SKILL = (
    '[IMPORTANT: The "x" skill is auto-loaded. Follow it.]\n\nI am a pirate.\n\nAlways rhyme.\n\n'
    "[Skill directory: /skills/x]\nResolve paths against it."
)
FILES = "[This skill has supporting files:]\n- a.md\n\nLoad any of these with skill_view."


@pytest.mark.parametrize(
    "before", [THREAD, SKILL, f"{SKILL}\n\n{FILES}\n\n{SKILL}\n\n{FILES}", f"{SKILL}\n\n{THREAD}"]
)
def test_only_the_owners_words_are_taken_and_all_of_them(before):
    assert by_owner(f"{before}\n\n{OWN}") == OWN
