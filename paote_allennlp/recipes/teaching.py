"""Teachers label raw sentences, and keep those on which they are sure and agree."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from joblib import Parallel, delayed
from more_itertools import divide, flatten
from tqdm import tqdm

from paote_allennlp.errors import DataError
from paote_allennlp.evaluation.calibration import Calibrations
from paote_allennlp.extraction.extractor import BaseExtractor
from paote_allennlp.plugin import backend
from paote_allennlp.plugin.packages import include
from paote_allennlp.records import Pair, Review


def labelled_by(
    teachers: Sequence[Path],
    sentences: Sequence[str],
    certainty: float,
    processes: int = 1,
    packages: Sequence[str] = (),
) -> Iterator[Review]:
    """Each sentence that is beyond doubt, with or without pairs."""
    shares = (
        delayed(_labelled)(teachers, [*s], certainty, packages)
        for s in divide(processes, sentences)
    )
    return flatten(Parallel(processes)(shares))


def _labelled(
    teachers: Sequence[Path], sentences: list[str], certainty: float, packages: Sequence[str]
) -> list[Review]:
    include(packages)
    reviews = [Review(s, tokens=tuple(s.split(" ")), is_one_sentence=True) for s in sentences]
    floor = min(certainty, 1 - certainty) / len(teachers)
    verdicts = zip(*(_candidates(teacher, reviews, floor) for teacher in teachers), strict=True)
    judged = zip(reviews, (agreed(found, certainty) for found in verdicts), strict=True)
    return [replace(review, pairs=pairs) for review, pairs in judged if pairs is not None]


def agreed(found: Sequence[Sequence[Pair]], certainty: float) -> tuple[Pair, ...] | None:
    """The pairs whose mean score over the teachers reaches `certainty`.

    `None` if any other pair's is above `1 - certainty`: leaving it out would teach a doubtful no.
    """
    means: dict[Pair, float] = defaultdict(float)
    for pairs in found:
        for pair in pairs:
            means[replace(pair, score=None)] += (pair.score or 0.0) / len(found)
    if any(1 - certainty < mean < certainty for mean in means.values()):
        return None
    return tuple(pair for pair, mean in means.items() if mean >= certainty)


def _candidates(archive: Path, reviews: Sequence[Review], floor: float) -> list[Sequence[Pair]]:
    teacher = backend.load(archive)
    if teacher.needs_aspects:
        raise DataError(f"{archive} cannot teach, since it must be given the aspects")
    # Calibration is fitted on reported pairs alone, and says nothing of those below the threshold.
    teacher.model.threshold, teacher.calibrations = floor, Calibrations()
    found = BaseExtractor(teacher).stream(reviews)
    return [r.pairs or () for r in tqdm(found, str(archive), len(reviews), disable=None)]
