// The term loss alone. The paper ran this with ELMo.
(import '../spanmlt_bilstm.jsonnet') {
  model+: { pair_weight: 0.0 },
  trainer+: { validation_metric: ['+aspect_f1', '+opinion_f1'] },
}
