// Our best recipe for TSMSA, which finds the opinions of given aspects.
(import 'template.libsonnet') {
  default_encoder: 'FacebookAI/roberta-base',
  transformer: { train_embeddings: false },
  batch_size: 8,
  epochs: 8,
  encoder_lr: 4e-5,
  lr: 1e-3,
  weight_decay: 0.01,

  model: { type: 'tsmsa', embedder: $.embedder },
}
