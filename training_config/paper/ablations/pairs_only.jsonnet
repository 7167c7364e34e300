// The pair loss alone. The paper ran this with ELMo.
(import '../spanmlt_bilstm.jsonnet') {
  model+: { term_weight: 0.0 },
}
