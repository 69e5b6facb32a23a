# A stage depends on the source that it imports, which a test checks. `code` is in params.yaml.
stages:
  ingest:
    desc: Read, check, normalise, mask and split everything under data/
    cmd: python -m querycrux.stages.ingest
    params: [domain, ingest]
    deps:
      - data
      - ${code}/stages/__init__.py
      - ${code}/stages/ingest.py
      - ${code}/querycrux/batching.py
      - ${code}/querycrux/examples.py
      - ${code}/querycrux/kernels.py
      - ${code}/querycrux/lexicon
      - ${code}/querycrux/readers
      - ${code}/querycrux/roles.py
      - ${code}/querycrux/text
      - ${code}/querycrux/training/ingest.py
      - ${code}/querycrux/training/labels.py
      - ${code}/querycrux/training/sampling.py
      - ${code}/querycrux/training/store.py
      - ${code}/querycrux/training/traffic.py
      - ${code}/querycrux/workers.py
    outs: [out/ingest]

  match:
    desc: Compile the lexicon, sample the logs, and tag them by max-match and by clicks
    cmd: python -m querycrux.stages.match
    params: [match]
    deps:
      - out/ingest
      - ${code}/stages/__init__.py
      - ${code}/stages/match.py
      - ${code}/querycrux/batching.py
      - ${code}/querycrux/examples.py
      - ${code}/querycrux/kernels.py
      - ${code}/querycrux/lexicon
      - ${code}/querycrux/readers
      - ${code}/querycrux/roles.py
      - ${code}/querycrux/text
      - ${code}/querycrux/training/clicks.py
      - ${code}/querycrux/training/matching.py
      - ${code}/querycrux/training/sampling.py
      - ${code}/querycrux/training/store.py
      - ${code}/querycrux/training/traffic.py
      - ${code}/querycrux/workers.py
    outs: [out/match]

  embed:
    desc: word2vec, and the words and word classes that both models read
    cmd: python -m querycrux.stages.embed
    params: [language, seed, embed]
    deps:
      - out/ingest
      - out/match
      - ${code}/stages/__init__.py
      - ${code}/stages/embed.py
      - ${code}/querycrux/examples.py
      - ${code}/querycrux/kernels.py
      - ${code}/querycrux/lexicon
      - ${code}/querycrux/roles.py
      - ${code}/querycrux/text
      - ${code}/querycrux/training/embeddings.py
      - ${code}/querycrux/training/store.py
      - ${code}/querycrux/training/word_classes.py
    outs: [out/embed]

  teach:
    desc: Label the logs with a tuned encoder, or else with the lexicon
    cmd: python -m querycrux.stages.teach
    params: [seed, teach]
    deps:
      - out/ingest
      - out/match
      - ${code}/stages/__init__.py
      - ${code}/stages/teach.py
      - ${code}/querycrux/batching.py
      - ${code}/querycrux/examples.py
      - ${code}/querycrux/kernels.py
      - ${code}/querycrux/lexicon
      - ${code}/querycrux/readers
      - ${code}/querycrux/roles.py
      - ${code}/querycrux/text
      - ${code}/querycrux/training/store.py
      - ${code}/querycrux/training/teacher.py
      - ${code}/querycrux/training/teaching.py
    outs: [out/teach]

  train_crf:
    desc: The CRF, which finds spans
    cmd: python -m querycrux.stages.train_crf
    params: [language, seed, train_crf, package.threshold]
    deps:
      - out/ingest
      - out/match
      - out/embed
      - out/teach
      - ${code}/stages/__init__.py
      - ${code}/stages/train_crf.py
      - ${code}/querycrux/batching.py
      - ${code}/querycrux/examples.py
      - ${code}/querycrux/kernels.py
      - ${code}/querycrux/lexicon
      - ${code}/querycrux/result.py
      - ${code}/querycrux/roles.py
      - ${code}/querycrux/scoring.py
      - ${code}/querycrux/tagging
      - ${code}/querycrux/text
      - ${code}/querycrux/training/adaptation.py
      - ${code}/querycrux/training/alignment.py
      - ${code}/querycrux/training/bilstm.py
      - ${code}/querycrux/training/context.py
      - ${code}/querycrux/training/crf.py
      - ${code}/querycrux/training/crf_search.py
      - ${code}/querycrux/training/sampling.py
      - ${code}/querycrux/training/store.py
      - ${code}/querycrux/training/swapping.py
    outs: [out/train_crf]

  pairs:
    desc: Positive and negative pairs of a query and a candidate
    cmd: python -m querycrux.stages.pairs
    params: [language, seed, pairs, train_crf.features]
    deps:
      - out/ingest
      - out/match
      - out/embed
      - out/teach
      - out/train_crf
      - ${code}/stages/__init__.py
      - ${code}/stages/pairs.py
      - ${code}/querycrux/batching.py
      - ${code}/querycrux/examples.py
      - ${code}/querycrux/kernels.py
      - ${code}/querycrux/lexicon
      - ${code}/querycrux/roles.py
      - ${code}/querycrux/tagging
      - ${code}/querycrux/text
      - ${code}/querycrux/training/alignment.py
      - ${code}/querycrux/training/pairs.py
      - ${code}/querycrux/training/store.py
      - ${code}/querycrux/training/swapping.py
    outs: [out/pairs]

  train_intent:
    desc: The attention model, which picks the central product and gives roles
    cmd: python -m querycrux.stages.train_intent
    params: [seed, train_intent]
    deps:
      - out/ingest
      - out/match
      - out/embed
      - out/train_crf
      - out/pairs
      - ${code}/stages/__init__.py
      - ${code}/stages/train_intent.py
      - ${code}/querycrux/batching.py
      - ${code}/querycrux/examples.py
      - ${code}/querycrux/intent
      - ${code}/querycrux/kernels.py
      - ${code}/querycrux/lexicon
      - ${code}/querycrux/roles.py
      - ${code}/querycrux/tagging
      - ${code}/querycrux/text
      - ${code}/querycrux/training/alignment.py
      - ${code}/querycrux/training/attention.py
      - ${code}/querycrux/training/bilstm.py
      - ${code}/querycrux/training/crf.py
      - ${code}/querycrux/training/intent.py
      - ${code}/querycrux/training/store.py
    outs: [out/train_intent]

  package:
    desc: One calibrated, self-contained model folder
    cmd: python -m querycrux.stages.package
    params: [language, package, train_crf.features, train_crf.context.features, train_intent.features]
    deps:
      - out/ingest
      - out/match
      - out/embed
      - out/train_crf
      - out/train_intent
      - ${code}/stages/__init__.py
      - ${code}/stages/package.py
      - ${code}/querycrux/examples.py
      - ${code}/querycrux/intent
      - ${code}/querycrux/kernels.py
      - ${code}/querycrux/lexicon
      - ${code}/querycrux/model.py
      - ${code}/querycrux/overrides.py
      - ${code}/querycrux/readers
      - ${code}/querycrux/result.py
      - ${code}/querycrux/roles.py
      - ${code}/querycrux/scoring.py
      - ${code}/querycrux/search
      - ${code}/querycrux/tagging
      - ${code}/querycrux/text
      - ${code}/querycrux/training/calibration.py
      - ${code}/querycrux/training/store.py
      - ${code}/querycrux/values
    outs: [out/package]

  baseline:
    desc: The dependency parser's answers, and the first and last term
    cmd: python -m querycrux.stages.baseline
    params: [language, baseline]
    deps:
      - out/ingest
      - out/match
      - ${code}/stages/__init__.py
      - ${code}/stages/baseline.py
      - ${code}/querycrux/examples.py
      - ${code}/querycrux/kernels.py
      - ${code}/querycrux/lexicon
      - ${code}/querycrux/result.py
      - ${code}/querycrux/roles.py
      - ${code}/querycrux/scoring.py
      - ${code}/querycrux/text
      - ${code}/querycrux/training/baselines.py
      - ${code}/querycrux/training/store.py
    outs: [out/baseline]

  paper:
    desc: The published model's answers, if it is switched on
    cmd: python -m querycrux.stages.paper
    params: [language, seed, paper]
    deps:
      - out/ingest
      - out/match
      - ${code}/stages/__init__.py
      - ${code}/stages/paper.py
      - ${code}/querycrux/batching.py
      - ${code}/querycrux/examples.py
      - ${code}/querycrux/kernels.py
      - ${code}/querycrux/lexicon
      - ${code}/querycrux/result.py
      - ${code}/querycrux/roles.py
      - ${code}/querycrux/scoring.py
      - ${code}/querycrux/text
      - ${code}/querycrux/training/baselines.py
      - ${code}/querycrux/training/embeddings.py
      - ${code}/querycrux/training/paper.py
      - ${code}/querycrux/training/sampling.py
      - ${code}/querycrux/training/store.py
    outs: [out/paper]

  evaluate:
    desc: Score the candidate beside the baselines
    cmd: python -m querycrux.stages.evaluate
    deps:
      - out/ingest
      - out/teach
      - out/package
      - out/baseline
      - out/paper
      - ${code}/stages/__init__.py
      - ${code}/stages/evaluate.py
      - ${code}/querycrux/examples.py
      - ${code}/querycrux/intent
      - ${code}/querycrux/kernels.py
      - ${code}/querycrux/lexicon
      - ${code}/querycrux/model.py
      - ${code}/querycrux/overrides.py
      - ${code}/querycrux/readers
      - ${code}/querycrux/result.py
      - ${code}/querycrux/roles.py
      - ${code}/querycrux/scoring.py
      - ${code}/querycrux/search
      - ${code}/querycrux/tagging
      - ${code}/querycrux/text
      - ${code}/querycrux/training/alignment.py
      - ${code}/querycrux/training/baselines.py
      - ${code}/querycrux/training/diagnosis.py
      - ${code}/querycrux/training/evaluation.py
      - ${code}/querycrux/training/store.py
      - ${code}/querycrux/values
    outs: [out/evaluate/scores.json, out/evaluate/diagnosis.json, out/evaluate/by_products.json]
    metrics: [out/evaluate/metrics.json]

  suggest:
    desc: Terms that the model keeps finding and the lexicon lacks
    cmd: python -m querycrux.stages.suggest
    deps:
      - out/match
      - out/package
      - ${code}/stages/__init__.py
      - ${code}/stages/suggest.py
      - ${code}/querycrux/examples.py
      - ${code}/querycrux/intent
      - ${code}/querycrux/kernels.py
      - ${code}/querycrux/lexicon
      - ${code}/querycrux/model.py
      - ${code}/querycrux/overrides.py
      - ${code}/querycrux/readers
      - ${code}/querycrux/result.py
      - ${code}/querycrux/roles.py
      - ${code}/querycrux/search
      - ${code}/querycrux/tagging
      - ${code}/querycrux/text
      - ${code}/querycrux/training/store.py
      - ${code}/querycrux/training/suggestions.py
      - ${code}/querycrux/values
    outs: [out/suggest]

  report:
    desc: One HTML page about the candidate
    cmd: python -m querycrux.stages.report
    deps:
      - out/ingest
      - out/package
      - out/evaluate/scores.json
      - out/evaluate/diagnosis.json
      - out/suggest
      - ${code}/querycrux/pages/report.html
      - ${code}/querycrux/pages/style.css
      - ${code}/stages/__init__.py
      - ${code}/stages/report.py
      - ${code}/querycrux/examples.py
      - ${code}/querycrux/kernels.py
      - ${code}/querycrux/lexicon
      - ${code}/querycrux/roles.py
      - ${code}/querycrux/text
      - ${code}/querycrux/training/report.py
      - ${code}/querycrux/training/store.py
    outs: [out/report]

plots:
  - Accuracy by number of products:
      template: linear
      x: products
      y: {out/evaluate/by_products.json: [querycrux, dependency, first_term, last_term]}
      y_label: central product right, from raw text
