// The ready model. Its heads are small, since beside so small an encoder they would be the cost.
(import 'teacher.jsonnet') {
  default_encoder: 'runs/ready/encoder',
  transformer+: { train_embeddings: false },
  batch_size: 32,
  epochs: 4,
  encoder_lr: 5e-4,
  lr: 2e-3,

  dataset_reader+: { skips_other_languages: true, soft_labels: true },
  model+: {
    dropout: 0,
    span_extractor+: { dim: 160 },
    term_scorer+: { feedforward: $.feedforward(64, activation='gelu', dropout=0) },
    pair_scorer+: {
      dim: 96,
      distance_dim: 16,
      feedforward: $.feedforward(160, activation='gelu', dropout=0),
    },
  },
  trainer+: { no_grad: [] },
}
