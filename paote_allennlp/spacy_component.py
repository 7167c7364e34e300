"""Offers `nlp.add_pipe("paote", config={"model": ...})`, which spaCy finds by its entry point."""

from collections.abc import Iterable, Iterator
from itertools import tee
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from paote_allennlp.records import LANGUAGE, SKIPPED

if TYPE_CHECKING:
    from paote_allennlp.loading import Extractor


class PairsComponent:
    """Sets `doc._.pairs`, and the span groups `aspects` and `opinions`.

    `doc._.language` is the review's language. `doc._.skipped` says why the model passed over a
    review, and is `None` if it read it.

    The model reads the text with its own segmenter. A pair's offsets are exact, and the groups'
    spans are widened to the pipeline's tokens.
    """

    def __init__(self, extractor: "Extractor") -> None:
        self._extractor = extractor
        for extension in ("pairs", LANGUAGE, SKIPPED):
            Doc.set_extension(extension, default=None, force=True)

    def __reduce__(self) -> tuple[type["PairsComponent"], tuple["Extractor"]]:
        """Has another process construct the component, so that it gets the extensions too."""
        return PairsComponent, (self._extractor,)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], **_: Any) -> Iterator[Doc]:
        docs, ahead = tee(docs)
        reviews = self._extractor.stream(self._extractor.parse(doc.text) for doc in ahead)
        for doc, review in zip(docs, reviews, strict=True):
            # Plain records, so that a Doc can still be saved or sent to another process.
            doc._.pairs = [pair.to_json() for pair in review.pairs or ()]
            doc._.language = review.fields.get(LANGUAGE)
            doc._.skipped = review.fields.get(SKIPPED)
            for name, terms in (("aspects", review.aspects), ("opinions", review.opinions)):
                spans = (
                    doc.char_span(t.start, t.end, alignment_mode="expand") for t in terms or ()
                )
                doc.spans[name] = [span for span in spans if isinstance(span, Span)]
            yield doc


@Language.factory("paote", default_config={"model": None})
def make_component(nlp: Language, name: str, model: str | None) -> PairsComponent:
    # Imported here, because spaCy loads every entry point whenever it makes a pipeline.
    from paote_allennlp.loading import Extractor

    return PairsComponent(Extractor.load(model))
