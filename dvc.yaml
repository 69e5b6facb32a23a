# `code` is in params.yaml. A test checks that each stage depends on all the source that it imports.
stages:
  ingest:
    desc: Read, check, normalise, mask and split everything under data/
    cmd: python -m querycrux.stages.ingest
    params: [domain, ingest]
    deps: [data, "${code}/querycrux", "${code}/stages"]
    outs: [out/ingest]

  match:
    desc: Compile the lexicon, sample the logs, and tag them by max-match and by clicks
    cmd: python -m querycrux.stages.match
    params: [match]
    deps: [out/ingest, "${code}/querycrux", "${code}/stages"]
    outs: [out/match]

  embed:
    desc: word2vec, and the words and word classes that both models read
    cmd: python -m querycrux.stages.embed
    params: [language, seed, embed, catalog.encoder]
    deps: [out/ingest, out/match, "${code}/querycrux", "${code}/stages"]
    outs: [out/embed]

  teach:
    desc: Label the logs with a tuned encoder, or else with the lexicon
    cmd: python -m querycrux.stages.teach
    params: [seed, teach]
    deps: [out/ingest, out/match, "${code}/querycrux", "${code}/stages"]
    outs: [out/teach]

  train_crf:
    desc: The CRF, which finds spans
    cmd: python -m querycrux.stages.train_crf
    params: [language, seed, train_crf, package.threshold]
    deps: [out/ingest, out/match, out/embed, out/teach, "${code}/querycrux", "${code}/stages"]
    outs: [out/train_crf]

  pairs:
    desc: Positive and negative pairs of a query and a candidate
    cmd: python -m querycrux.stages.pairs
    params: [language, seed, pairs, train_crf.features]
    deps: [out/ingest, out/match, out/embed, out/teach, out/train_crf, "${code}/querycrux", "${code}/stages"]
    outs: [out/pairs]

  train_intent:
    desc: The attention model, which picks the central product and gives roles
    cmd: python -m querycrux.stages.train_intent
    params: [seed, train_intent]
    deps: [out/ingest, out/match, out/embed, out/train_crf, out/pairs, "${code}/querycrux", "${code}/stages"]
    outs: [out/train_intent]

  spell:
    desc: The speller, from the catalogue and the logs
    cmd: python -m querycrux.stages.spell
    params: [language]
    deps: [out/ingest, out/match, "${code}/querycrux", "${code}/stages"]
    outs: [out/spell]

  categorize:
    desc: The category classifier, from the catalogue and the clicks
    cmd: python -m querycrux.stages.categorize
    params: [language, seed, catalog]
    deps: [out/ingest, out/match, "${code}/querycrux", "${code}/stages"]
    outs: [out/categorize]

  numbers:
    desc: The classifier that tells a price from a measure or any other number
    cmd: python -m querycrux.stages.numbers
    params: [language]
    # It reads only out/ingest, but `dvc repro --downstream match` must rebuild all of a model.
    deps: [out/ingest, out/match, "${code}/querycrux", "${code}/stages"]
    outs: [out/numbers]

  calibrate:
    desc: A parser made of those parts, with its confidence fitted on held-out rows
    cmd: python -m querycrux.stages.calibrate
    params: [language, package, train_crf.features, train_crf.context.features, train_intent.features]
    deps: [out/ingest, out/match, out/embed, out/train_crf, out/train_intent, out/spell, out/categorize, out/numbers, "${code}/querycrux", "${code}/stages"]
    outs: [out/calibrate]

  rank:
    desc: Word weights and near synonyms for the search plan, from the parsed catalogue
    cmd: python -m querycrux.stages.rank
    params: [language, seed, catalog]
    deps: [out/ingest, out/match, out/calibrate, "${code}/querycrux", "${code}/stages"]
    outs: [out/rank]

  package:
    desc: One self-contained model folder
    cmd: python -m querycrux.stages.package
    deps: [out/calibrate, out/rank, "${code}/querycrux", "${code}/stages"]
    outs: [out/package]

  baseline:
    desc: The dependency parser's answers, and the first and last term
    cmd: python -m querycrux.stages.baseline
    params: [language, baseline]
    deps: [out/ingest, out/match, "${code}/querycrux", "${code}/stages"]
    outs: [out/baseline]

  paper:
    desc: The published model's answers, if it is switched on
    cmd: python -m querycrux.stages.paper
    params: [language, seed, paper]
    deps: [out/ingest, out/match, "${code}/querycrux", "${code}/stages"]
    outs: [out/paper]

  evaluate:
    desc: Score the candidate beside the baselines
    cmd: python -m querycrux.stages.evaluate
    deps: [out/ingest, out/teach, out/package, out/baseline, out/paper, "${code}/querycrux", "${code}/stages"]
    outs: [out/evaluate/scores.json, out/evaluate/diagnosis.json, out/evaluate/by_products.json]
    metrics: [out/evaluate/metrics.json]

  suggest:
    desc: Terms that the model keeps finding and the lexicon lacks
    cmd: python -m querycrux.stages.suggest
    deps: [out/match, out/package, "${code}/querycrux", "${code}/stages"]
    outs: [out/suggest]

  report:
    desc: One HTML page about the candidate
    cmd: python -m querycrux.stages.report
    deps: [out/ingest, out/package, out/evaluate/scores.json, out/evaluate/diagnosis.json, out/suggest, "${code}/querycrux", "${code}/stages"]
    outs: [out/report]

plots:
  - Accuracy by number of products:
      template: linear
      x: products
      y: {out/evaluate/by_products.json: [querycrux, dependency, first_term, last_term]}
      y_label: central product right, from raw text
