"""The dataset reader, for every labelled format."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Instance, Token, TokenIndexer
from allennlp.data.fields import MetadataField, TensorField, TextField
from allennlp.data.token_indexers import SingleIdTokenIndexer

from paote_allennlp.corpora import checks, datasets
from paote_allennlp.corpora.formats import FORMATS
from paote_allennlp.corpora.pool import pooled_labels
from paote_allennlp.errors import DataError
from paote_allennlp.extraction.decoding import asked_in
from paote_allennlp.extraction.labels import heads_used
from paote_allennlp.plugin.data.examples import Example
from paote_allennlp.plugin.data.fields import PairsField
from paote_allennlp.plugin.data.indexer import TransformerWordsIndexer
from paote_allennlp.records import Range, Review
from paote_allennlp.text.language import is_read_by, language_of, name_of_language
from paote_allennlp.text.segmenter import Segmenter
from paote_allennlp.text.windows import MAX_PIECES, Splitter, Window

logger = logging.getLogger(__name__)

_MISSES_SHOWN = 3
_LANGUAGE_SAMPLE = 200
_FOREIGN_SHARE = 0.2


@DatasetReader.register("paote")
class ReviewReader(DatasetReader):
    """Reads labelled reviews, and makes one instance for each window of each review.

    A data path is a labelled file, `DATASET:SPLIT`, or a pool of datasets, `A+B:SPLIT`. As `paote`
    the reader recognises the format itself. As `paote_jsonl`, `paote_fan` and so on, it reads that
    format alone.

    Args:
        token_indexers: The indexers of the words. The default gives each word one id.
        max_pieces: The most word pieces in a window. A longer sentence is read in windows that
            overlap.
        max_span_width: The model's widest term, which serves only to list the labels that it cannot
            reach.
        learns_implicit: Whether the model learns implicit terms, which serves only to list the
            labels that it cannot reach.
        dev_share: The share of the training split that is held out, where a dataset has no dev
            split.
        language: The spaCy code of the language whose rules split words and sentences, or `mul` for
            one rule that serves many languages.
        skips_other_languages: Whether prediction passes over a review that is not in `language`.
        convention: The dataset whose idea of a term the model follows. In a pool, each member has
            its own.
        first_share: The share of the training data up to which a pool's first member is repeated.
        context_pieces: The most word pieces in which neighbouring sentences are read together. With
            0, each is read alone.
        soft_labels: Whether a pair's `score` is the chance that SpanMlt learns for it. Pairs may
            then overlap.
    """

    file_format: Optional[str] = None

    def __init__(
        self,
        token_indexers: Optional[dict[str, TokenIndexer]] = None,
        max_pieces: int = MAX_PIECES,
        max_span_width: Optional[int] = None,
        learns_implicit: bool = False,
        dev_share: float = 0.1,
        language: str = "en",
        skips_other_languages: bool = False,
        convention: Optional[str] = None,
        first_share: float = 0.0,
        context_pieces: int = 0,
        soft_labels: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if not 0 <= first_share < 1:
            raise ConfigurationError("first_share must be at least 0, and below 1")
        self.token_indexers = token_indexers or {"tokens": SingleIdTokenIndexer()}
        self._limits = checks.ModelLimits(max_span_width, learns_implicit)
        self._dev_share = dev_share
        self._soft_labels = soft_labels
        self._first_share = first_share
        self.convention = convention and datasets.convention(convention)
        self._pieces = [
            indexer.pieces
            for indexer in self.token_indexers.values()
            if isinstance(indexer, TransformerWordsIndexer)
        ]
        self.splitter = Splitter(
            Segmenter(language, self._pieces[0].ends if self._pieces else None),
            self._count_pieces,
            max_pieces,
            skips_other_languages,
            context_pieces,
        )

    def _count_pieces(self, word: str) -> int:
        return max((len(pieces.of(word)) for pieces in self._pieces), default=1)

    def reviews(self, source: str) -> list[Review]:
        return datasets.load(source, self.file_format, self._dev_share)

    def _read(self, file_path: str) -> Iterator[Instance]:
        source = str(file_path)
        dataset, split = datasets.parse_source(source)
        members = datasets.members(dataset)
        parts = (
            pooled_labels(members, split, self.reviews, self.splitter.segmenter)
            if len(members) > 1
            else [(self.convention, self.reviews(source))]
        )
        examples: list[Example] = []
        own: list[Example] = []
        for convention, reviews in parts:
            first = examples[-1].review_number + 1 if examples else 0
            examples += self._examples(source, reviews, convention, first)
            own = own or examples.copy()
        if not examples:
            raise DataError(f"{source} holds no text")
        if split == "train":
            self._refuse_skipped_language(source, own)
            wanted = (len(examples) - len(own)) * self._first_share / (1 - self._first_share)
            examples += own * (round(wanted / len(own)) - 1)
        # The trainer stops all workers when one runs out, so each gets the same number. The metric
        # counts a repeated window once.
        workers = self._distributed_info.world_size if self._distributed_info else 1
        for index in range(len(examples) + -len(examples) % workers):
            example = examples[index % len(examples)]
            yield self.text_to_instance(example.window, example)

    def _examples(
        self, source: str, reviews: Sequence[Review], convention: Optional[str], first: int
    ) -> Iterator[Example]:
        split, segmenter = [self.splitter(review) for review in reviews], self.splitter.segmenter
        self._check(source, reviews, split)
        pairs = [pair for review in reviews for pair in review.pairs or ()]
        has_implicit = any(not p.aspect for p in pairs), any(not p.opinion for p in pairs)
        heads = heads_used(pairs)
        for number, (review, windows) in enumerate(zip(reviews, split, strict=True), first):
            for window, asked in zip(windows, asked_in(windows, review.aspects or ()), strict=True):
                yield Example(
                    review, number, window, asked, segmenter, convention, has_implicit, heads
                )

    def text_to_instance(self, window: Window, example: Optional[Example] = None) -> Instance:
        convention = example.convention if example else self.convention
        fields = {"words": TextField([Token(form, tag_=convention) for form in window.forms])}
        if example:
            links, terms = example.links(), (example.review.aspects, example.review.opinions)
            chances = [link.score if self._soft_labels else 1.0 for link in links]
            fields |= {
                "aspects": _rows(example.terms(example.review.aspects)),
                "opinions": _rows(example.terms(example.review.opinions)),
                "pairs": PairsField(links),
                "chances": TensorField(torch.tensor(chances or [0.0])),
                "has_terms": TensorField(torch.tensor([kind is not None for kind in terms])),
                "has_pairs": TensorField(torch.tensor(example.review.pairs is not None)),
                "has_implicit": TensorField(torch.tensor(example.has_implicit)),
                "examples": MetadataField(example),
            }
        return Instance(fields)

    def apply_token_indexers(self, instance: Instance) -> None:
        instance["words"].token_indexers = self.token_indexers

    def _refuse_skipped_language(self, source: str, examples: Sequence[Example]) -> None:
        """Raises if the trained model would pass over much of its own training data."""
        if not self.splitter.skips_other_languages:
            return
        own = self.splitter.segmenter.language
        sample = examples[:: len(examples) // _LANGUAGE_SAMPLE + 1]
        codes = (language_of(example.window.forms, own) for example in sample)
        others = Counter(code for code in codes if code and not is_read_by(own, code))
        if others.total() > _FOREIGN_SHARE * len(sample):
            code = others.most_common(1)[0][0]
            raise DataError(
                f"much of {source} looks like {name_of_language(code)}, which the model skips; "
                f"set PAOTE_LANGUAGE={code}"
            )

    def _check(self, source: str, reviews: Sequence[Review], split: list[list[Window]]) -> None:
        summary, problems = checks.check_labels(reviews, split, self._limits)
        logger.info("%s: %s", source, summary)
        for problem, cases in problems.items():
            logger.warning("%s: %s", source, problem.describe(cases, _MISSES_SHOWN))
            if others := cases[_MISSES_SHOWN:]:
                logger.info("The others: %s", "; ".join(others))


def _rows(labels: list[Range]) -> TensorField:
    return TensorField(torch.tensor(labels or [(-1, -1)]), padding_value=-1)


for _name in FORMATS:
    _reader = type(f"{_name.title()}Reader", (ReviewReader,), {"file_format": _name})
    DatasetReader.register(f"paote_{_name}")(_reader)
