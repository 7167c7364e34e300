// Our best recipe for MT-TSMSA, which finds the aspects too.
(import 'tsmsa.jsonnet') {
  model+: { type: 'mt_tsmsa', term_weight: 1.0 },
}
