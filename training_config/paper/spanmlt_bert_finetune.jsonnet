// SpanMlt with a BERT that was post-trained on the domain. `make post-trained` makes the two encoders.
// The departures are those of spanmlt_bert.jsonnet, and:
// - Post-training is masked language modelling alone, for 5 epochs. The paper's best took 5,000 steps.
// - Its text leaves out our dev sentences, and every sentence of any benchmark's test split.
(import 'spanmlt_bert.jsonnet') {
  default_encoder: 'runs/post_trained/' + if std.endsWith($.dataset, 'lap') then 'laptop' else 'restaurant',
}
