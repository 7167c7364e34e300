// SpanMlt's BiLSTM without the character CNN.
(import '../spanmlt_bilstm.jsonnet') {
  indexers+: { characters:: null },
  embedder+: { token_embedders+: { characters:: null } },
}
