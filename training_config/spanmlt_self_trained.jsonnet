// The student of `paote self-train`. It sees far more sentences than its teacher, so fewer epochs.
(import 'spanmlt.jsonnet') {
  batch_size: 64,
  epochs: 2,
  first_share: 0.1,
}
