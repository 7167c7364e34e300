"""Is a review clearly in another language than the model's?"""

_CHARACTERS = 300
_MARGIN = 20  # In log-odds. With less, short English reviews that name dishes are turned away.


def other_language(text: str, own: str) -> str | None:
    """The code of the language that the text's opening is in, if that is surely not `own`."""
    import py3langid  # Here, since only some models ask.

    scores = dict(py3langid.rank(text[:_CHARACTERS].lower().encode(errors="replace")))
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] - scores[own] > _MARGIN else None
