from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from paote_allennlp.records import Review, Span, Tokens
from paote_allennlp.text.segmenter import Segmenter
from paote_allennlp.text.windows import Splitter

SEGMENTER = Segmenter()


@given(st.lists(st.integers(1, 8), max_size=60), st.integers(8, 40))
def test_windows_cover_the_sentence_within_the_limit(lengths, limit):
    review = Tokens(["x" * length for length in lengths]).review([])
    windows = Splitter(SEGMENTER, len, limit)(review)
    assert len({word for window in windows for word in window.words}) == len(lengths)
    assert all(window.pieces == len("".join(window.forms)) <= limit for window in windows)
    assert all(a.words[-1].end < b.words[-1].end for a, b in pairwise(windows))


def test_neighbours_share_a_third():
    windows = Splitter(SEGMENTER, len, 6)(Review("A b c d e f g h i j k"))
    assert ["".join(window.forms) for window in windows] == ["Abcdef", "efghIj", "Ijk"]


def test_a_span_is_widened_to_the_words_that_it_touches():
    text = "Very flimsy stand. Next"
    window, _ = Splitter(SEGMENTER, len, 99)(Review(text))
    assert window.touched(Span.of(text, 7, 14)) == (1, 3)
    assert window.touched(Span.of(text, 4, 5)) is None
    assert window.holds(Span.of(text, 12, 19))
    assert not window.holds(Span.of(text, 12, 20))
