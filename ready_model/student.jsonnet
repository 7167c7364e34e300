// The ready model. Its heads are small, since beside so small an encoder they would be the cost.
(import '../training_config/search/start.jsonnet') {
  default_encoder: 'runs/ready/encoder',
  transformer: {},
  batch_size: 192,
  epochs: 6,
  encoder_lr: 3e-4,
  lr: 1e-3,
  first_share: 0.03,

  dataset_reader+: { skips_other_languages: true },

  local head = $.feedforward(128, activation='gelu'),
  model+: {
    max_span_width: 6,
    term_scorer+: { feedforward: head },
    pruner+: { spans_per_word: 0.2, min_spans: 4 },
    pair_scorer+: { dim: 128, distance_dim: 32, feedforward: head },
  },
}
