"""Scores the ready models on the other languages' test data, and writes the multilingual card."""

from pathlib import Path

from paote_allennlp import Extractor
from paote_allennlp.corpora import datasets
from paote_allennlp.extraction.manifest import READY_MULTILINGUAL
from paote_allennlp.text.language import name_of_language
from ready_model import house
from ready_model.card import facts_of, score_rows, score_table
from ready_model.multilingual.splits import LANGUAGES, PEOPLES_SETS
from ready_model.raw import data_folder, foreign_reviews

_TEMPLATE = Path(__file__).with_name("card_template.md")
_COLUMNS = ("complaints_heard", "complaints_true", "overlap", "triplet")


def write_card(teacher: Path, student_data: Path) -> None:
    """The reviews go through the default extractor, so a wrongly judged language counts too."""
    extractor, raw = Extractor.load(), foreign_reviews(data_folder())
    tests = {name_of_language(code): house.in_language(code, "test", raw) for code in LANGUAGES}
    labelled = score_table(extractor, dict(sorted(tests.items())))
    labelled["Mean, the teacher"] = score_table(Extractor.load(teacher), tests)["Mean"]
    people = score_table(extractor, {f"`{name}`": datasets.load(name) for name in PEOPLES_SETS})
    card = _TEMPLATE.read_text(encoding="utf-8").format(
        **facts_of(READY_MULTILINGUAL, student_data),
        labelled=score_rows(labelled, *_COLUMNS, "categories_right"),
        people=score_rows(people, *_COLUMNS, "opinion_words"),
    )
    (READY_MULTILINGUAL / "README.md").write_text(card, encoding="utf-8")
