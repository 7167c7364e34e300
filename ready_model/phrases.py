"""Trains the report's phrase encoder: `python -m ready_model.phrases`.

Both of its heads imitate a stock sentence encoder. One also learns to place a phrase near the
centre of its theme, and the other to tell which wordings state the same problem.
"""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from more_itertools import chunked, flatten
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize, softplus
from transformers import AutoModel, AutoTokenizer

from paote_allennlp.records import Review
from paote_allennlp.report.meaning import WEIGHTS, pieces_of
from paote_allennlp.report.topics import folded, wording
from ready_model import house
from ready_model.raw import data_folder
from ready_model.splits import splits

Ids = Sequence[list[int]]
"""These are the word pieces of several phrases."""

_STOCK = "sentence-transformers/all-MiniLM-L12-v2"
_DIM, _HIDDEN = 96, 384
_STEPS, _BATCH, _IMITATED = 4000, 512, 40_000
_THEMES_IN_A_BATCH, _FAMILIES_IN_A_BATCH = 20, 12
_SHARPNESS = 14
_SUBJECT_IMITATION, _STATEMENT_IMITATION = 4, 2
# How alike two wordings of one problem should be at least, and two problems or two faults at most.
_SAME, _OTHER_PROBLEM, _OTHER_FAULT = 0.85, 0.65, 0.35
_CHARACTERS_AROUND = 40


class Head(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.direct = nn.Parameter(torch.eye(_DIM))
        self.hidden = nn.Parameter(torch.randn(_DIM, _HIDDEN) / 8)
        self.bias = nn.Parameter(torch.zeros(_HIDDEN))
        self.output = nn.Parameter(torch.zeros(_HIDDEN, _DIM))

    def forward(self, sums: Tensor) -> Tensor:
        return normalize(sums @ self.direct + (sums @ self.hidden + self.bias).relu() @ self.output)


class Encoder(nn.Module):
    """This is the trainable twin of `Meaning`."""

    def __init__(self, pieces: Tensor) -> None:
        super().__init__()
        self.pieces = nn.EmbeddingBag.from_pretrained(pieces, freeze=False, mode="sum", sparse=True)
        self.subject, self.statement = Head(), Head()
        self.centres = nn.Parameter(torch.zeros(len(house.THEMES), _DIM))

    def forward(self, phrases: Ids) -> Tensor:
        lengths = torch.tensor([*map(len, phrases)])
        return normalize(
            self.pieces(torch.tensor([*flatten(phrases)]), lengths.cumsum(0) - lengths)
        )

    def save(self, path: Path) -> None:
        tensors = self.state_dict()
        table = tensors.pop("pieces.weight")
        scales = table.abs().amax(1) / 127
        rounded = (table / scales[:, None]).round().to(torch.int8)
        tensors |= {"pieces": rounded, "scales": scales, "centres": normalize(tensors["centres"])}
        arrays = {name: tensor.numpy() for name, tensor in tensors.items()}
        np.savez_compressed(path, allow_pickle=False, themes=[*house.THEMES], **arrays)


def themed_phrases(reviews: Sequence[Review]) -> Iterator[tuple[str, str]]:
    """Yields each pair's terms with its theme. Some come with their neighbours, as examples may."""
    draws = random.Random(1)
    for review in reviews:
        for pair in review.pairs or ():
            if pair.category and pair.opinion:
                aspect = wording(pair.aspect.text) if pair.aspect else ""
                yield f"{aspect} {folded(pair.opinion.text)}".strip(), pair.category
                if draws.random() < 0.2:
                    start, end = min(pair.stated).start, max(pair.stated).end
                    before = review.text[max(0, start - _CHARACTERS_AROUND) : start].split()[-3:]
                    after = review.text[end : end + _CHARACTERS_AROUND].split()[:2]
                    yield folded(" ".join([*before, review.text[start:end], *after])), pair.category
    for theme, problems in house.wordings("problems").items():
        yield from ((words, theme) for words in flatten(problems))
    for theme, terms in house.TERMS.items():
        yield from ((term, theme) for term in 2 * terms)


@torch.no_grad()
def stock_vectors(phrases: Ids) -> Tensor:
    """Gives the stock encoder's vectors, cut down to their principal components."""
    model, tokenizer = AutoModel.from_pretrained(_STOCK), AutoTokenizer.from_pretrained(_STOCK)
    vectors = torch.zeros(len(phrases), model.config.hidden_size)
    for length in {*map(len, phrases)}:
        for rows in chunked((n for n, ids in enumerate(phrases) if len(ids) == length), 256):
            ids = [[tokenizer.cls_token_id, *phrases[n], tokenizer.sep_token_id] for n in rows]
            with torch.autocast("cpu"):
                vectors[rows] = model(torch.tensor(ids)).last_hidden_state.mean(1).float()
    vectors = normalize(vectors) - normalize(vectors).mean(0)
    return normalize(vectors @ torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -_DIM:])


def contrasts(aspects: Sequence[str], draws: random.Random) -> Callable[[], list[list[Ids]]]:
    """Gives a function that draws sets of problems to tell apart, each in two wordings.

    A set is the problems of one theme, or the faults of one family said of one aspect, or of none.
    """
    problems, faults = ([*house.wordings(name).values()] for name in ("problems", "faults"))
    texts = [*aspects, *flatten(flatten(problems + faults))]
    ids = dict(zip(texts, pieces_of(texts).to_list(), strict=True))
    ids[""] = []

    def draw() -> list[list[Ids]]:
        sets = [("", own) for own in draws.sample(problems, _THEMES_IN_A_BATCH)]
        for family in draws.choices(faults, k=_FAMILIES_IN_A_BATCH):
            sets.append((draws.choice(aspects) if draws.random() < 0.7 else "", family))
        return [
            [[ids[aspect] + ids[words] for words in draws.sample(problem, 2)] for problem in own]
            for aspect, own in sets
        ]

    return draw


def trained(reviews: Sequence[Review]) -> Encoder:
    torch.manual_seed(1)
    draws = random.Random(1)
    texts, themes = zip(*themed_phrases(reviews), strict=True)
    ids = pieces_of(texts).to_list()
    labels = torch.tensor([*map(cache([*house.THEMES].index), themes)])
    # Rare themes are drawn more often than they occur, since they are common for some products.
    chances = labels.bincount()[labels] ** -0.5
    pairs = flatten(review.pairs or () for review in reviews)
    aspects = Counter(
        wording(p.aspect.text) for p in pairs if p.aspect and p.polarity == "negative"
    )
    draw_contrasts = contrasts([a for a, count in aspects.items() if a and count > 3], draws)

    size = AutoTokenizer.from_pretrained(_STOCK).vocab_size
    short = [[*phrase] for phrase in dict.fromkeys(map(tuple, ids)) if len(phrase) < 8]
    imitated = [[piece] for piece in range(size)] + draws.sample(short, _IMITATED)
    targets = stock_vectors(imitated)
    model = Encoder(targets[:size].clone())
    with torch.no_grad():
        model.centres.copy_(normalize(model.centres.index_add(0, labels, model(ids))))
    dense = [weight for weight in model.parameters() if weight is not model.pieces.weight]
    optimizers = torch.optim.Adam(dense, 3e-3), torch.optim.SparseAdam([model.pieces.weight], 3e-3)
    schedules = [torch.optim.lr_scheduler.LinearLR(own, 1, 0, _STEPS) for own in optimizers]
    for rows in torch.multinomial(chances, _STEPS * _BATCH, replacement=True).view(_STEPS, -1):
        subjects = model.subject(model([ids[row] for row in rows.tolist()]))
        loss = cross_entropy(_SHARPNESS * subjects @ normalize(model.centres).T, labels[rows])
        copied = draws.sample(range(len(imitated)), _BATCH // 2)
        sums = model([imitated[row] for row in copied])
        copies = _SUBJECT_IMITATION * model.subject(sums) + _STATEMENT_IMITATION * model.statement(
            sums
        )
        loss += _contrast_loss(model, draw_contrasts()) - (copies * targets[copied]).sum(1).mean()
        model.zero_grad()
        loss.backward()
        for optimizer, schedule in zip(optimizers, schedules, strict=True):
            optimizer.step()
            schedule.step()
    return model


def _contrast_loss(model: Encoder, sets: list[list[Ids]]) -> Tensor:
    owners = torch.tensor([number for number, own in enumerate(sets) for _ in own])
    first, second = (model.statement(model(side)) for side in zip(*flatten(sets), strict=True))
    likeness = first @ second.T
    is_rival = (owners[:, None] == owners).fill_diagonal_(False)
    most = torch.where(owners < _THEMES_IN_A_BATCH, _OTHER_PROBLEM, _OTHER_FAULT)
    nearest_rival = (_SHARPNESS * (likeness - most)).masked_fill(~is_rival, -1e4).logsumexp(1)
    return (
        softplus(_SHARPNESS * (_SAME - likeness.diagonal())) + softplus(nearest_rival)
    ).mean() / 3


if __name__ == "__main__":
    parts = splits(data_folder())
    trained([*parts.train, *parts.later]).save(WEIGHTS)
