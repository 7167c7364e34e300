// Fixed GloVe vectors in place of a transformer. PAOTE_GLOVE names a local copy.
{
  glove_file:: $.variable(
    'PAOTE_GLOVE', '(https://nlp.stanford.edu/data/glove.840B.300d.zip)#glove.840B.300d.txt'
  ),
  indexers:: { glove: { type: 'single_id', lowercase_tokens: true } },
  embedder:: {
    token_embedders: {
      glove: { type: 'embedding', embedding_dim: 300, pretrained_file: $.glove_file, trainable: false },
    },
  },
  // GloVe's commonest words join those of the training split, so that new text finds its vectors.
  vocabulary: {
    pretrained_files: { tokens: $.glove_file },
    min_pretrained_embeddings: { tokens: 100000 },
  },
}
