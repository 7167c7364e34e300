"""Training batches with little padding."""

from collections.abc import Iterable

from allennlp.data import Instance
from allennlp.data.samplers import BatchSampler, BucketBatchSampler
from allennlp.data.samplers.bucket_batch_sampler import add_noise_to_value


@BatchSampler.register("piece_bucket")
class PieceBucketSampler(BucketBatchSampler):
    """Groups labelled windows by their word pieces, which are what a transformer pads.

    The stock sampler counts words, and so pads batches of raw reviews by a half.

    Args:
        batch_size: The number of windows in a batch.
        shuffle: Whether the batches come in random order.
    """

    def _argsort_by_padding(
        self, instances: Iterable[Instance]
    ) -> tuple[list[int], list[list[int]]]:
        lengths = [instance["examples"].metadata.window.pieces for instance in instances]
        noisy = [add_noise_to_value(length, self.padding_noise) for length in lengths]
        order = sorted(range(len(lengths)), key=noisy.__getitem__)
        return order, [[lengths[index]] for index in order]
