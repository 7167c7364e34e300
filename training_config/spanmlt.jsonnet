// Our best recipe for SpanMlt.
(import 'template.libsonnet') {
  default_encoder: 'FacebookAI/roberta-base',
  transformer: { train_embeddings: false, mask_share: 0.1 },
  epochs: 18,
  encoder_lr: 4e-5,
  weight_decay: 0.01,

  trainer+: { patience: $.epochs, moving_average: { type: 'fused_exponential', decay: 0.995 } },
  model: {
    type: 'spanmlt',
    embedder: $.embedder,
    max_span_width: 8,
    span_extractor: {
      type: 'endpoint',
      num_width_embeddings: 8,
      span_width_embedding_dim: 32,
      bucket_widths: true,
    },
    term_scorer: { type: 'sigmoid', feedforward: $.feedforward(256, activation='gelu') },
    pruner: { type: 'terms', spans_per_word: 0.25, min_spans: 7 },
    pair_scorer: { type: 'context', dim: 256, feedforward: $.feedforward(256, activation='gelu') },
  },
}
