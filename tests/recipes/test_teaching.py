from paote_allennlp.recipes.teaching import agreed
from paote_allennlp.records import Pair, Span


def test_only_what_teachers_are_sure_of_and_agree_on_is_a_label():
    def pair(score, polarity="positive"):
        return Pair(None, Span(0, 4, "Good"), polarity, score=score)

    assert agreed([[pair(0.95)], [pair(0.75)]], 0.8) == (pair(None),)
    assert agreed([[pair(0.3)], []], 0.8) == ()
    assert agreed([[pair(0.99)], []], 0.8) is None
    assert agreed([[pair(0.99)], [pair(0.99, "negative")]], 0.8) is None
