// BiLSTM+CRF, on GloVe.
(import 'bert_bilstm_crf.jsonnet') + (import '../glove.libsonnet') + {
  batch_size: 16,
  epochs: 30,
  lr: 5e-3,
  encoder_lr: self.lr,
  model+: { dropout: 0.5 },
}
