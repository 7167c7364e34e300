"""Lists each language's common words, which tell languages apart.

Run it as `python -m ready_model.common_words`, with the data folder of the multilingual build.
"""

import json
from collections import Counter
from collections.abc import Iterable

from paote_allennlp.records import Review
from paote_allennlp.text.language import COMMON_WORDS, LANGUAGES, words_in
from ready_model import house
from ready_model.raw import UNSEEN_KINDS, data_folder, foreign_reviews, kind_of, raw_reviews

_MOST_WORDS = 14_000
_FEWEST_REVIEWS = 2


def common_words(reviews: Iterable[Review]) -> str:
    counts = Counter(word for r in reviews for word in sorted({*words_in(r.text.lower())}))
    listed = counts.most_common(_MOST_WORDS)
    return " ".join(word for word, count in listed if count >= _FEWEST_REVIEWS)


def main() -> None:
    foreign, lists = foreign_reviews(data_folder()), {}
    for code in LANGUAGES:
        if code == "en":
            raw = raw_reviews(data_folder())
            real = (r for r in house.labelled("[!t]*", raw) if kind_of(r) not in UNSEEN_KINDS)
            reviews = [*real, *house.written()]
        else:
            tested = {review.fields["id"] for review in house.in_language(code, "test", foreign)}
            own = (r for name, r in foreign.items() if kind_of(r) == code and name not in tested)
            real = (review for review in own if review.fields.get("split") != "test")
            reviews = [*real, *house.in_language(code, "*written*", foreign)]
        lists[code] = common_words(reviews)
    COMMON_WORDS.write_text(json.dumps(lists, ensure_ascii=False, indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    main()
