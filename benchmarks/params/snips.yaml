# Its 79 tags make each iteration slow.
train_crf:
  algorithm: l2sgd
  c2: 0.1
  iterations: 10
