// MT-TSMSA with half the weight on task 0.
(import '../mt_tsmsa_bert.jsonnet') {
  model+: { term_weight: 0.5 },
}
