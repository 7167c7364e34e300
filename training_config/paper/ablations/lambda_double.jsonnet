// MT-TSMSA with twice the weight on task 0.
(import '../mt_tsmsa_bert.jsonnet') {
  model+: { term_weight: 2.0 },
}
