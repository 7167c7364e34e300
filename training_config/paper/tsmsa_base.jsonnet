// TSMSA (Base), as in section 4.3 of Feng et al. (2021).
// The departures are those of tsmsa_bert.jsonnet, and:
// - The marker is a learnt vector, and words are lower-cased for GloVe.
// - The paper does not state how the 128 is shared, the feed-forward width, the activation or the
//   epochs: we use 32 for the position, 256, ReLU and 60.
(import 'tsmsa_bert.jsonnet') + (import 'glove.libsonnet') + {
  batch_size: 16,
  epochs: 60,
  lr: 1e-3,
  encoder_lr: self.lr,

  model+: {
    dropout: 0.5,
    encoder: {
      type: 'tsmsa_attention',
      dim: 128,
      position_dim: 32,
      feedforward_dim: 256,
      num_layers: 6,
      num_heads: 4,
      dropout: 0.5,
    },
  },
}
