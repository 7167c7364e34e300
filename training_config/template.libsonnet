// What every config shares. A config extends this object, and sets `model` and the hidden fields.
local variable(name, default) = if std.extVar(name) == '' then default else std.extVar(name);

{
  default_dataset:: 'starter',
  default_encoder:: error 'set default_encoder',
  default_language:: 'en',
  batch_size:: 16,
  epochs:: 10,
  lr:: 5e-4,
  encoder_lr:: self.lr,
  weight_decay:: 0.0,
  // Of the training split, where a dataset has no dev split.
  dev_share:: 0.1,
  // Of a pool's training data, for its first member.
  first_share:: 0.0,
  // Further keys for the transformer's embedder.
  transformer:: {},

  variable:: variable,
  dataset:: variable('PAOTE_DATASET', self.default_dataset),
  encoder_name:: variable('PAOTE_ENCODER', self.default_encoder),
  indexers:: { words: { type: 'transformer_words', model_name: $.encoder_name } },
  embedder:: { token_embedders: { words: $.indexers.words + $.transformer } },
  feedforward(size, layers=1, activation='relu', dropout=0.1)::
    { num_layers: layers, hidden_dims: size, activations: activation, dropout: dropout },

  local seed = std.parseInt(variable('PAOTE_SEED', '1')),
  random_seed: seed,
  numpy_seed: seed,
  pytorch_seed: seed,

  train_data_path: $.dataset + ':train',
  validation_data_path: $.dataset + ':dev',
  datasets_for_vocab_creation: ['train'],
  include_in_archive: ['encoders'],
  dataset_reader: {
    type: 'paote',
    token_indexers: $.indexers,
    language: variable('PAOTE_LANGUAGE', $.default_language),
    dev_share: $.dev_share,
    first_share: $.first_share,
    convention: std.split($.dataset, '+')[0],
    max_span_width: std.get($.model, 'max_span_width'),
    learns_implicit: $.model.type == 'spanmlt',
  },
  data_loader: {
    batch_sampler: { type: 'piece_bucket', batch_size: $.batch_size },
  },
  validation_data_loader: {
    batch_sampler: { type: 'piece_bucket', batch_size: 32, shuffle: false },
  },
  trainer: {
    num_epochs: $.epochs,
    patience: std.max(3, std.floor($.epochs / 2)),
    validation_metric: '+f1',
    grad_norm: 1.0,
    optimizer: {
      type: 'fused_adamw',
      lr: $.lr,
      weight_decay: $.weight_decay,
      parameter_groups: if $.encoder_lr == $.lr then null
      else [[['\\.transformer\\.'], { lr: $.encoder_lr }]],
    },
    learning_rate_scheduler: { type: 'slanted_triangular', cut_frac: 0.1 },
    checkpointer: { type: 'atomic', keep_most_recent_by_count: 1, min_seconds: 60 },
    callbacks: [
      { type: 'keep_freed_memory' },
      { type: 'calibrate' },
      { type: 'tensorboard', summary_interval: 20, should_log_parameter_statistics: false },
    ],
    run_confidence_checks: false,
  },
}
