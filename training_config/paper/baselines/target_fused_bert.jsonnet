// Target-fused BERT: no markers, but the aspect's mean embedding is added at every position.
(import '../tsmsa_bert.jsonnet') {
  transformer: { type: 'target_fused_words' },
}
