from allennlp.common import Params
from allennlp.data.samplers import BatchSampler

from paote_allennlp.plugin.data.indexer import TransformerWordsIndexer
from paote_allennlp.plugin.data.reader import ReviewReader
from tests.helpers import FIXTURES, labelled, write_rows


def test_a_batch_holds_windows_with_as_many_pieces_whatever_their_words(tmp_path):
    texts = ["a", "qzxjqzxj", "a a", "a a a a a a a a"]
    path = write_rows(tmp_path / "train.jsonl", [labelled(text).to_json() for text in texts])
    indexer = TransformerWordsIndexer(str(FIXTURES / "encoder"), str(tmp_path))
    instances = [*ReviewReader({"words": indexer}).read(path)]
    sampler = BatchSampler.from_params(Params({"type": "piece_bucket", "batch_size": 2}))
    assert sorted(map(sorted, sampler.get_batch_indices(instances))) == [[0, 2], [1, 3]]
