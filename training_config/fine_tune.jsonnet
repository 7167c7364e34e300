// Goes on from the ready model, or from the archive or the export that PAOTE_MODEL names.
(import 'template.libsonnet') {
  batch_size: 4,
  epochs: 12,
  lr: 5e-4,
  encoder_lr: 6e-5,
  weight_decay: 0.01,
  dev_share: 0.2,

  local base = { type: 'fine_tuned', archive: $.variable('PAOTE_MODEL', '') },
  dataset_reader: base {
    dev_share: $.dev_share,
    first_share: $.first_share,
    language: $.variable('PAOTE_LANGUAGE', ''),
  },
  vocabulary: base,
  model: base,
  // A handful of dev reviews is too noisy to stop early on.
  trainer+: {
    patience: $.epochs,
    callbacks+: [{ type: 'before_and_after' }],
    optimizer+: {
      parameter_groups: [
        [['\\.transformer\\.'], { lr: $.encoder_lr }],
        // In few steps, a new category must overtake the ones that the model already knows.
        [['pair_scorer\\.head\\.1\\.'], { lr: 10 * $.lr }],
      ],
    },
  },
}
