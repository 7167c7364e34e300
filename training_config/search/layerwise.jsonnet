// A rate of 1e-4 for the top layer, and 0.85 times as much for each below it
(import 'start.jsonnet') {
  encoder_lr: 1e-4,
  layer_decay: 0.85,
}
