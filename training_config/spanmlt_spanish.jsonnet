// The best recipe on a multilingual encoder. PAOTE_LANGUAGE names any other language.
(import 'spanmlt.jsonnet') {
  default_encoder: 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2',
  default_language: 'es',
  encoder_lr: 1e-4,
}
