// The best recipe on a six-layer encoder, and too short for masking: for a first try.
(import 'spanmlt.jsonnet') {
  default_encoder: 'sentence-transformers/all-MiniLM-L6-v2',
  transformer+: { mask_share: 0 },
  epochs: 8,
  encoder_lr: 1.5e-4,
}
