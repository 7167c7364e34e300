// The ready multilingual model.
(import '../student.jsonnet') {
  default_encoder: 'runs/multilingual/encoder',
  default_language: 'mul',
  epochs: 4,
  encoder_lr: 3e-4,

  model+: { max_span_width: 10 },
  trainer+: { no_grad: ['\\.embeddings\\.', '\\.layer\\.[01]\\.'] },
}
