# Every setting of the pipeline. docs/params.md explains them.
format: 2  # of the project's files; `querycrux upgrade` raises it
language: zh
domain: auto  # shop, slots, or auto to tell from the labels
seed: 1
code: .  # where dvc.yaml finds the code that each stage depends on

ingest:
  encoding: utf-8  # of your own text files: gbk, big5, utf-16, ..., or auto to guess
  columns: {}  # a field's header, where it isn't a usual one: {query: Suchbegriff}
  dev_share: 0.06
  test_share: 0.1  # used only when data/test is empty
  old: [starter/*, old/*]
  corpus_rows: 100000

match:
  sample: 200000
  half_life_days: 90

embed:
  architecture: skipgram
  dimensions: 64
  window: 4
  negative: 5
  hierarchical: false
  epochs: 4
  min_count: 2
  clusters: [64, 512]
  class_threshold: null
  brown_depths: [4, 6, 10, 16]

teach:
  enabled: false
  model: google-bert/bert-base-chinese
  lowercase: true
  skip: ["*/starter/requests_*"]  # long rows cost the teacher the most time, and teach it the least
  frozen_layers: 4
  learning_rate: 0.00008
  epochs: 5
  tune_tokens: 180000
  label_tokens: 650000

train_crf:
  scheme: bio
  algorithm: lbfgs
  adaptation: pool
  c1: 0.1
  c2: 0.3
  iterations: 40
  swaps: {times: 0, rate: 0.9, modifiers: 0, asides: 0, noise: 0}
  log_tokens: 300000
  hidden_terms: 0.25
  hidden_words: 0.1
  search: {folds: 0, c1: [], c2: [], without: []}
  patterns: {}
  features:
    - token @-2..2
    - token[0]+token[1] @-2..1
    - kind
    - kind[-1]+kind[0]+kind[1]
    - term @-1..1
    - term[0]+token[-1]
    - term[0]+token[1]
    - begins:*
    - ends:*
    - begins:product[1]
    - ends:product[-1]
    - inside:product @0..1
    - word+word_place
    - word_place+word_tag @-1..1
    - word_place+cluster:*
  context:  # a BiLSTM that adds its own scores for the tags, in a domain without products
    weight: 0.55
    dimensions: 96
    units: 128
    dropout: 0.5
    hidden_terms: 0.1
    hidden_words: 0.25
    hidden_features: 0.3
    learning_rate: 0.004
    epochs: 20
    log_epochs: 3
    features:
      - token
      - token[0]+token[1] @-1..0
      - kind
      - shape
      - spaced
      - prefix:3
      - suffix:2
      - suffix:3
      - word
      - word_place+word_tag
      - term
      - begins:*
      - ends:*
      - cluster:*
      - brown:*
      - pattern:*

pairs:
  times: 7
  rate: 0.6
  modifiers: 0.25
  asides: 0.15
  noise: 0.15

train_intent:
  attention: true
  dimensions: 64
  units: 62
  dropout: 0.2
  hidden_terms: 0.2
  hidden_words: 0.1
  hidden_features: 0.1
  learning_rate: 0.004
  epochs: 3
  log_epochs: 4
  features:
    - token
    - token[0]+token[1] @-1..0
    - kind
    - spaced
    - word
    - word_place+word_tag
    - term
    - begins:*
    - ends:*
    - inside:product
    - before:product+after:product

catalog:  # a pretrained model that teaches word meaning at training time; null does without
  encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2

package:
  threshold: 0.4
  brevity: 1.5
  values: {}  # how a label's text becomes a value: {room_count: count}

baseline:
  enabled: true
  parser: null  # a spaCy model's folder; null fetches the small one

paper:  # the published model, trained for comparison only
  enabled: false
  attention: [false, true]
  least_words: 10
  queries: 10000
  negatives: 5
  padding: 30
  layers: 2
  units: 512
  learning_rate: 0.01
  epochs: 1
  embed: {architecture: cbow, dimensions: 200, window: 5, negative: 5, hierarchical: true, epochs: 5, min_count: 2}

gate:
  tolerance: 0.02
  most_changed: 0.1
  least_queries: 100

releases:
  keep: 10

schedule:
  settle_seconds: 20
