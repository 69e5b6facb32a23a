embed:
  epochs: 4
  brown_depths: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13]
teach:
  tune_tokens: 300000
  label_tokens: 1200000
train_crf:
  features:
    - token @-1..1
    - token[0]+token[1] @-1..0
    - shape[-1]+shape[0]+shape[1]
    - spaced @0..1
    - chunk:* @-1..1
    - prefix:* @-1..1
    - suffix:* @-1..1
    - pos @-1..1
    - brown:* @-1..1
    - first_of:* @-1..1
    - rest_of:* @-1..1
    - begins:*
    - ends:*
    - inside:*
    - cluster:* @-1..1
