# About half of the default budgets, to keep the run short.
teach:
  tune_tokens: 100000
  label_tokens: 350000
