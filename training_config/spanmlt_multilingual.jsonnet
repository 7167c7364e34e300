// The best recipe on a multilingual encoder, for any language or mix of languages.
(import 'spanmlt.jsonnet') {
  default_encoder: 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2',
  default_language: 'mul',
  encoder_lr: 1e-4,
}
