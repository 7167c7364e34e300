"""Tells whether a review is clearly in another language than the model's."""

from collections.abc import Iterable
from itertools import islice

_WORDS = 60
_MARGIN = 20  # In log-odds. With less, short reviews in the model's language are turned away.
# Common in English reviews, and no ordinary word of the other large languages.
_ENGLISH = frozenset(
    """the and were with this that these very not n't but they their you it have had are my our too
    would could from been there when what which because only just than really never does did at
    good great nice best better love loved amazing awesome delicious tasty lovely friendly fresh
    beautiful wonderful bad worst awful poor cold bland dry slow dirty cheap salty overcooked
    works ordered tried try food""".split()  # noqa: SIM905
)
_ENGLISH_SHARE = 1 / 7


def other_language(forms: Iterable[str], own: str) -> str | None:
    """Returns the code of the language that the first words are in, if that is surely not `own`.

    English words around a foreign name, such as a dish's, settle that a text is English.
    """
    words = [*islice((form.lower() for form in forms if any(map(str.isalpha, form))), _WORDS)]
    known = sum(word in _ENGLISH for word in words) if own == "en" else 0
    if known >= _ENGLISH_SHARE * len(words):
        return None
    import py3langid  # Here, since its tables are slow to unpack and most texts need none.

    scores = dict(py3langid.rank(" ".join(words).encode(errors="replace")))
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] - scores[own] > _MARGIN else None
