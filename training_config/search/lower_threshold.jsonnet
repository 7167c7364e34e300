// A threshold of 0.35
(import 'start.jsonnet') {
  model+: { threshold: 0.35 },
}
