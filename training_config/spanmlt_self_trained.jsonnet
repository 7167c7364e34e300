// The student of `paote self-train`. It sees far more sentences than its teacher, so fewer epochs.
(import 'spanmlt.jsonnet') {
  epochs: 2,
  first_share: 0.1,

  // A step takes 64 sentences. In one batch, the longest raw ones would need 15 GB.
  trainer+: { num_gradient_accumulation_steps: 4 },
}
