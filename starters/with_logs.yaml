# Laid over the root's params.yaml by `init --logs`: a teacher for the logs, and longer training on them.
teach:
  enabled: true
train_crf:
  iterations: 50
  swaps: {times: 1}
pairs:
  times: 12
train_intent:
  epochs: 4
