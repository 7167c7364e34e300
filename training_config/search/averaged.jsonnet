// An average of the weights over the last few epochs
(import 'start.jsonnet') {
  trainer+: { moving_average: { type: 'fused_exponential', decay: 0.99 } },
}
