// The student's last pass, on the labelled sentences alone.
(import '../training_config/fine_tune.jsonnet') {
  batch_size: 32,
  epochs: 2,
  encoder_lr: 5e-5,
  lr: 2e-4,
  first_share: 0.45,
  trainer+: { moving_average: { type: 'fused_exponential', decay: 0.998 } },
}
