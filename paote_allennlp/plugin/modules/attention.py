"""Builds the encoder of TSMSA (Base), from section 3.4 of Feng et al. (2021)."""

import torch
from allennlp.modules import Seq2SeqEncoder
from allennlp.nn.util import add_positional_features
from torch import Tensor, nn

from paote_allennlp.plugin.modules.markers import all_positions


@Seq2SeqEncoder.register("tsmsa_attention")
class AttentionEncoder(Seq2SeqEncoder):
    """Projects word vectors down, joins position embeddings to them, and runs self-attention.

    Args:
        dim: The size of a word's vector in every layer, with its position.
        position_dim: How much of `dim` the position takes up.
        feedforward_dim: The hidden size of each layer's feed-forward network.
        num_layers: The number of layers.
        num_heads: The number of attention heads, which must divide `dim`.
        dropout: The dropout after each feed-forward network.
        max_positions: The number of position embeddings. Later words share the last one.
    """

    def __init__(
        self,
        input_dim: int,
        dim: int,
        position_dim: int,
        feedforward_dim: int,
        num_layers: int,
        num_heads: int,
        dropout: float,
        max_positions: int = 130,
    ) -> None:
        super().__init__()
        self._input_dim, self._dim = input_dim, dim
        self.project = nn.Sequential(nn.Linear(input_dim, dim - position_dim), nn.ReLU())
        self.positions = nn.Embedding(max_positions, position_dim)
        # Starting as waves, neighbouring positions look alike before any training.
        waves = add_positional_features(torch.zeros(1, max_positions, position_dim), 1.0, 100.0)
        self.positions.weight.data.copy_(waves[0])
        self.layers = nn.ModuleList(
            _Layer(dim, feedforward_dim, num_heads, dropout) for _ in range(num_layers)
        )

    def get_input_dim(self) -> int:
        return self._input_dim

    def get_output_dim(self) -> int:
        return self._dim

    def is_bidirectional(self) -> bool:
        return False

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        positions = all_positions(inputs).clamp(max=self.positions.num_embeddings - 1)
        words = torch.cat([self.project(inputs), self.positions(positions)], -1)
        for layer in self.layers:
            words = layer(words, mask)
        return words


class _Layer(nn.Module):
    """Follows equations 4 to 6. Unlike a stock layer, it has one residual sum and one norm."""

    def __init__(self, dim: int, feedforward_dim: int, num_heads: int, dropout: float) -> None:
        super().__init__()
        self.attention = nn.MultiheadAttention(dim, num_heads, batch_first=True)
        self.feedforward = nn.Sequential(
            nn.Linear(dim, feedforward_dim),
            nn.ReLU(),
            nn.Linear(feedforward_dim, dim),
            nn.Dropout(dropout),
        )
        self.norm = nn.LayerNorm(dim)

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        attended, _ = self.attention(words, words, words, ~mask, need_weights=False)
        return self.norm(words + self.feedforward(attended))
