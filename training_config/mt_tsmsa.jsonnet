// Our best recipe for MT-TSMSA, which finds the aspects too.
// Only the transformer's top layers run again for each aspect.
(import 'tsmsa.jsonnet') {
  transformer+: { type: 'late_marked_words', marked_layers: 3 },
  model+: { type: 'mt_tsmsa', term_weight: 1.0 },
}
