// SpanMlt with BERT-base, as in section 4.3 of Zhao et al. (2020). The departures:
// - "Top 40%" is 0.4 spans for each word, and at least 8. 40% of all spans would not fit in memory.
// - In training, the gold terms are always among the spans that are kept. So that they rank high
//   without that help, the score of being in a relation (equation 13) has a loss of its own.
// - A pair has one logit. The paper adds the span scores to both of two classes, where they cancel.
// - A term needs a probability above 0.5, and of overlapping terms or pairs only the best is kept.
// - BERT learns at 6e-5 and the new layers at 3e-4. The paper's 2e-5 for both was worse on dev.
// - The paper states no epochs, schedule, dropout or clipping. We use up to 12 epochs, and BERT's
//   usual 10% warm-up with linear decay, dropout of 0.1 and norm of 1.
// - Sentences of more than 128 pieces are read in windows, not cut at 512. No benchmark has many.
(import '../template.libsonnet') {
  default_encoder: 'google-bert/bert-base-uncased',
  batch_size: 8,
  encoder_lr: 6e-5,
  lr: 3e-4,
  epochs: 12,

  ffnn:: $.feedforward(512),
  model: {
    type: 'spanmlt',
    embedder: $.embedder,
    max_span_width: 8,
    span_extractor: { type: 'endpoint' },
    term_scorer: { type: 'softmax', feedforward: $.ffnn },
    pruner: { type: 'relation', spans_per_word: 0.4, min_spans: 8, feedforward: $.ffnn },
    pair_scorer: { type: 'product', feedforward: $.ffnn },
    term_weight: 1.0,
    pair_weight: 1.0,
  },
}
