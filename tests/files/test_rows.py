import pytest

from paote_allennlp.files.rows import MAX_TEXT_LENGTH, parse_input, parse_labelled
from paote_allennlp.records import Span
from tests.helpers import labelled


@pytest.mark.parametrize("name", ["text", "Text", "reviewText", "Review Text", "review_body"])
def test_the_text_goes_by_its_usual_names(name):
    assert parse_input({name: "Good grip"}).text == "Good grip"


def test_only_the_documented_fields_are_carried():
    row = {"review_id": 7, "text": "x", "business_id": "b", "stars": 4, "date": "d", "user": "u"}
    assert parse_input(row).fields == {"id": 7, "product": "b", "rating": 4, "date": "d"}
    assert parse_input(row, keep=["user"]).fields["user"] == "u"


def test_tokens_stand_for_the_text():
    review = parse_input({"tokens": ["Good", "grip", "."]})
    assert (review.text, review.tokens) == ("Good grip .", ("Good", "grip", "."))


def test_a_string_aspect_is_each_whole_occurrence():
    review = parse_input({"text": "Fan ok, fancy fan", "aspects": ["fan", "absent"]})
    assert review.aspects == (Span(0, 3, "Fan"), Span(14, 17, "fan"))


@pytest.mark.parametrize(
    "row, cause",
    [
        ({"title": "x"}, r"no \"text\" field, only \['title'\]"),
        ({"body": "a", "comment": "b"}, "could be any of"),
        ({"text": 5}, "must be a string, not int"),
        ([1], "is a JSON array"),
        ({"tokens": "a b"}, "must be a list"),
        ({"tokens": [1]}, "list of strings"),
        ({"text": "x" * (MAX_TEXT_LENGTH + 1)}, "the limit is 1,000,000"),
        ({"text": "ab", "aspects": ["a"] * 1001}, "the limit is 1,000"),
        ({"text": "ab", "aspects": [{"start": 0, "end": 3}]}, "does not fit"),
        ({"text": "ab", "aspects": [{"start": "0", "end": 1}]}, "whole numbers"),
        ({"text": "ab", "aspects": [{"start": 0, "end": 1, "text": "b"}]}, "is 'a', not 'b'"),
    ],
)
def test_a_bad_row_names_its_cause(row, cause):
    with pytest.raises(ValueError, match=cause):
        parse_input(row)


def test_a_record_survives_json():
    review = labelled("👍 Crisp screen. Broke soon", ("screen", "Crisp"), (None, "Broke"))
    assert parse_labelled(review.to_json()) == review


def test_a_training_row_needs_labels():
    with pytest.raises(ValueError, match="no labels"):
        parse_labelled({"text": "Good grip"})
