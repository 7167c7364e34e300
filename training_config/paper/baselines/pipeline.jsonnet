// BERT+CRF for the aspects, then TSMSA with a BERT of its own for their opinions.
(import '../tsmsa_bert.jsonnet') {
  model: {
    type: 'term_pipeline',
    terms: { type: 'crf_terms', embedder: $.embedder },
    opinions: { type: 'tsmsa', embedder: $.embedder },
  },
}
