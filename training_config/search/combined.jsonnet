// Averaging, layer-wise rates and masking together, over 16 epochs
(import 'layerwise.jsonnet') {
  epochs: 16,
  transformer+: { mask_share: 0.05 },
  trainer+: { patience: null, moving_average: { type: 'exponential', decay: 0.995 } },
}
