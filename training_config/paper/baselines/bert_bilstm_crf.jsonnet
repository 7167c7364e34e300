// BERT+BiLSTM+CRF.
(import 'bert_crf.jsonnet') {
  model+: { encoder: { type: 'lstm', hidden_size: 100, bidirectional: true } },
}
