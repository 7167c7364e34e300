// TSMSA on a fixed BERT. Only the projection and the CRF learn, at the Base model's rate.
(import '../tsmsa_bert.jsonnet') {
  transformer: { train_parameters: false },
  lr: 1e-3,
  encoder_lr: self.lr,
}
