# Laid over the root's params.yaml.
language: en
teach:
  model: FacebookAI/roberta-base
  learning_rate: 0.00006
  tune_tokens: 130000
  label_tokens: 220000
train_crf:
  features:
    - token @-2..2
    - token[0]+token[1] @-1..0
    - kind @-1..1
    - spaced @0..1
    - suffix:2
    - suffix:3 @0..1
    - prefix:3
    - term @-1..1
    - term[0]+token[-1]
    - term[0]+token[1]
    - begins:*
    - ends:*
    - begins:product[1]
    - ends:product[-1]
    - inside:product @0..1
    - cluster:* @-1..1
train_intent:
  features:
    - token
    - token[0]+token[1] @-1..0
    - kind
    - spaced
    - suffix:2
    - suffix:3
    - word
    - term
    - begins:*
    - ends:*
    - inside:product
    - before:product+after:product
catalog:
  encoder: sentence-transformers/all-MiniLM-L6-v2
package:
  brevity: 0
