teach:
  tune_tokens: 300000
  label_tokens: 400000
