// BERT+CRF: one tag sequence for both kinds of term. Its pairs come from the distance rule.
(import '../tsmsa_bert.jsonnet') {
  dev_share: 0.1,
  model+: { type: 'crf_terms' },
  trainer+: { validation_metric: ['+aspect_f1', '+opinion_f1'] },
}
