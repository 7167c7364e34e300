// SpanMlt with a BiLSTM and fixed ELMo, the paper's best model. Its state is reset at each batch.
local elmo = 'https://allennlp.s3.amazonaws.com/models/elmo/2x4096_512_2048cnn_2xhighway/elmo_2x4096_512_2048cnn_2xhighway';

(import 'spanmlt_bilstm.jsonnet') {
  indexers+: { elmo: { type: 'elmo_characters' } },
  embedder+: {
    token_embedders+: {
      elmo: {
        type: 'stateless_elmo',
        options_file: elmo + '_options.json',
        weight_file: elmo + '_weights.hdf5',
        dropout: 0.0,
      },
    },
  },
}
