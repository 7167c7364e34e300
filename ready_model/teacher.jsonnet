// The ready model's teacher. The student inherits how it reads and decodes.
(import '../training_config/spanmlt.jsonnet') {
  transformer: { use_dropout: false },
  batch_size: 28,
  epochs: 1,
  encoder_lr: 7e-5,
  lr: 1.5e-3,

  dataset_reader+: { context_pieces: 64 },
  model+: {
    max_span_width: 9,
    span_extractor: { type: 'summed_endpoints', dim: 384 },
    pruner: { type: 'likely_terms', min_chance: 0.025, min_spans: 3, spans_per_word: 0.5 },
    sums_overlaps: true,
  },
  trainer+: {
    validation_metric: '-loss',
    moving_average: null,
    // Freezing the lowest layers saves a quarter of the time.
    no_grad: ['\\.embeddings\\.', '\\.layer\\.[0-3]\\.'],
  },
}
