// Batches of 4 (kept)
(import '../paper/mt_tsmsa_bert.jsonnet') {
  batch_size: 4,
}
