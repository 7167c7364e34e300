// The ready model's teacher.
(import '../training_config/search/start.jsonnet') {
  default_encoder: 'FacebookAI/roberta-large',
  transformer+: { mask_share: 0.05 },
  batch_size: 48,
  epochs: 5,
  encoder_lr: 2.5e-5,
  first_share: 0.33,
  trainer+: {
    moving_average: { type: 'fused_exponential', decay: 0.995 },
    checkpointer+: { save_completed_epochs: false },
  },
}
