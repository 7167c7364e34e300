// Batches of 16
(import '../paper/mt_tsmsa_bert.jsonnet') {
  batch_size: 16,
}
