# Laid over the root's params.yaml: an English tagger for any labels.
language: en
embed:
  epochs: 8
  clusters: [32, 128, 512]
teach:
  model: FacebookAI/roberta-base
  lowercase: false
  learning_rate: 0.00006
train_crf:
  c1: 0.02
  c2: 0.3
  iterations: 60
  swaps: {times: 0}
  log_tokens: 60000
  hidden_terms: 0.05
  hidden_words: 0.1
  features:
    - token @-2..2
    - token[0]+token[1] @-2..1
    - shape @-1..1
    - shape[-1]+shape[0]+shape[1]
    - spaced @0..1
    - prefix:3
    - suffix:2
    - suffix:3
    - suffix:4
    - term
    - begins:*
    - ends:*
    - inside:*
    - cluster:* @-1..1
    - brown:* @-1..1
    - pos @-1..1
    - pattern:* @-1..1
  context: {dimensions: 128, units: 192, hidden_words: 0.2, hidden_features: 0.2}
catalog:
  encoder: sentence-transformers/all-MiniLM-L6-v2
package:
  threshold: 0.35
