// A tenth of the pieces masked in training, over 18 epochs
(import 'start.jsonnet') {
  epochs: 18,
  transformer+: { mask_share: 0.1 },
}
