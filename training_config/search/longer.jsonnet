// 18 epochs
(import 'start.jsonnet') {
  epochs: 18,
}
