// SpanMlt's BiLSTM without the attentive span head.
(import '../spanmlt_bilstm.jsonnet') {
  model+: { span_extractor: $.endpoints },
}
