// Each pair also sees the other pairs of its aspect and of its opinion
(import 'start.jsonnet') {
  model+: { pair_scorer+: { rivals: true } },
}
