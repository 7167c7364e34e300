// A fifth masked over 24 epochs, and averaging
(import 'masked_averaged.jsonnet') {
  epochs: 24,
  transformer+: { mask_share: 0.2 },
}
