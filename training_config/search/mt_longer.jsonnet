// Batches of 8, and 16 epochs
(import '../paper/mt_tsmsa_bert.jsonnet') {
  batch_size: 8,
  epochs: 16,
}
