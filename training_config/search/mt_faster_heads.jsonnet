// Batches of 8, and a rate of 2e-3 for the CRFs
(import '../paper/mt_tsmsa_bert.jsonnet') {
  batch_size: 8,
  lr: 2e-3,
}
