// MT-TSMSA with BERT-base. The departures are those of tsmsa_bert.jsonnet, and:
// - A sentence's two tasks share a training step.
// - An opinion that overlaps an aspect is left out of task 0, where one tag sequence holds both.
// - It needed more training than the paper's 8 epochs: we use 16, in batches of 12, with a rate of 2e-3
//   for the CRFs. A tenth of the pieces are masked in training, and the weights are averaged.
(import 'tsmsa_bert.jsonnet') {
  batch_size: 12,
  epochs: 16,
  lr: 2e-3,
  transformer: { mask_share: 0.1 },
  trainer+: { moving_average: { type: 'exponential', decay: 0.99 } },
  model+: { type: 'mt_tsmsa', term_weight: 1.0 },
}
