// A tenth masked, and averaging (kept)
(import 'masked.jsonnet') {
  trainer+: { patience: null, moving_average: { type: 'fused_exponential', decay: 0.995 } },
}
