// BERT with the distance rule: each given aspect gets the nearest opinion.
// The paper's tagger learns opinions alone; this one learns aspects too.
(import '../tsmsa_bert.jsonnet') {
  model+: { type: 'crf_terms' },
  trainer+: { validation_metric: '+towe_f1' },
}
