// The multilingual model's teacher: the English one's recipe, on XLM-RoBERTa.
(import '../teacher.jsonnet') {
  default_encoder: 'runs/multilingual/teacher_encoder',
  default_language: 'mul',
  transformer+: { train_embeddings: false },
  batch_size: 24,
  encoder_lr: 1e-4,

  // A word of Chinese or Japanese is one piece, so their terms have more words.
  model+: { max_span_width: 10 },
}
