// MT-TSMSA with BERT-base. The departures are those of tsmsa_bert.jsonnet, and:
// - A sentence's two tasks share a training step.
// - An opinion that overlaps an aspect is left out of task 0, where one tag sequence holds both.
(import 'tsmsa_bert.jsonnet') {
  model+: { type: 'mt_tsmsa', term_weight: 1.0 },
}
