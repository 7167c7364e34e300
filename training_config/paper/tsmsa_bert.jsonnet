// TSMSA with BERT-base, as in section 4.3 of Feng et al. (2021). The departures:
// - The markers are inserted by position and get no tag. The paper tags them [SEP].
// - The paper states no batch size, schedule or clipping. We use 4 sentences with all their aspects,
//   10% warm-up with linear decay, and a norm of 1.
// - Its dropout of 0.5 is taken to be the Base model's; BERT keeps its own 0.1.
// - Sentences of more than 128 pieces are read in windows, not cut at 100.
(import '../template.libsonnet') {
  default_encoder: 'google-bert/bert-base-uncased',
  dev_share: 0.2,
  batch_size: 4,
  epochs: 8,
  encoder_lr: 5e-5,
  lr: 2e-4,

  model: { type: 'tsmsa', embedder: $.embedder },
}
