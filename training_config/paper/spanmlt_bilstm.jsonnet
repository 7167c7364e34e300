// SpanMlt with a BiLSTM, as in section 4.3 of Zhao et al. (2020).
// The departures are those of spanmlt_bert.jsonnet, and:
// - The attentive head sums word vectors. Equation 6, as printed, sums their scores.
// - The head's attention is one linear layer, and words are lower-cased for GloVe.
// - The paper states no batch size, epochs or size of the width feature: we use 32, 40 and 20.
(import 'spanmlt_bert.jsonnet') + (import 'glove.libsonnet') + {
  batch_size: 32,
  epochs: 40,
  lr: 5e-3,
  encoder_lr: self.lr,
  ffnn:: $.feedforward(50, layers=2),

  indexers+: { characters: { type: 'characters', min_padding_length: 5 } },
  embedder+: {
    token_embedders+: {
      characters: {
        type: 'character_encoding',
        embedding: { embedding_dim: 8, vocab_namespace: 'token_characters' },
        encoder: { type: 'cnn', embedding_dim: 8, num_filters: 50, ngram_filter_sizes: [3, 4, 5] },
      },
    },
  },
  endpoints:: {
    type: 'endpoint',
    num_width_embeddings: 8,
    span_width_embedding_dim: 20,
    bucket_widths: true,
  },
  model+: {
    dropout: 0.5,
    encoder: { type: 'lstm', hidden_size: 100, num_layers: 3, dropout: 0.4, bidirectional: true },
    span_extractor: { type: 'joined', extractors: [$.endpoints, { type: 'self_attentive' }] },
  },
}
