# Laid over the root's params.yaml: a Chinese tagger for any labels.
embed:
  epochs: 8
  clusters: [32, 128, 512]
train_crf:
  scheme: bioes
  c1: 0.02
  c2: 0.6
  iterations: 80
  swaps: {times: 0}
  log_tokens: 60000
  hidden_terms: 0.05
  hidden_words: 0.05
  features:
    - token @-2..2
    - token[0]+token[1] @-2..1
    - token[-1]+token[1]
    - kind @-1..1
    - kind[-1]+kind[0]+kind[1] @-1..1
    - kind[0]+token[1]
    - token[-1]+kind[0]
    - term @-1..1
    - begins:* @0..1
    - ends:* @-1..0
    - inside:* @0..1
    - word+word_place @-1..1
    - word_place+word_tag @-1..1
    - word_place+cluster:* @-1..1
    - word_place+class:*
    - pattern:* @-1..1
package:
  threshold: 0.35
