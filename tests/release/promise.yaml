# What the manual of the last release shows, and so keeps working. Everything else is free to change.
# The manual is README.md, the guides in docs/ and the examples. It is not the list of names in docs/api.md.
# To take something away, move it to `breaks` at the end, and give the upgrade step in CHANGELOG.md.

# A function that the manual shows keeps every keyword of its `help()`, with its default and its place.
# `_` is a place whose name is free, `...` is a default that is free, and `**options` stands for these:
options: >
  path_column label_column split_column groups image_folder drop_labels env_folders pixel_range channels
  precision backend device batch_size workers cache progress

names:
  zoo:
    - load(name, *, weights=None, pretrained=True, readout=None, is_train_transform=False, image_size=None,
      pixel_range=None, prefix=None)
    - names(pattern="*", *, family=None, max_parameters=None, license=None)
    - record(name, *, checked_here=False)
    - ZooError
  metadata:
    - results_df(is_multiindex=True, *, dataset="imagenet", as_published=False, measured=False, root=None)
    - metadata_df(is_multiindex=False, is_lower=True, *, as_published=False)
    - metadata_dict(drop_missing=True, *, as_published=False)
    - errata()
    - allows_commercial_use(license)
    - design(name)
    - read_result(encoder, dataset, *, root=None)
    - read_results(dataset, *, root=None)
    - write_result(result, *, root=None)
    - Design
    - Result
  evaluate:
    - fit(encoders, data, test=None, *, time="10m", finetune=True, commercial=False, metric="error",
      image_size=None, seed=0, skip_unreadable=False, ray=None, **options)
    - load_classifier(path)
    - Classifier.predict(self, images, *, top=1, skip_unreadable=False, **options)
    - Classifier.save(self, path, *, with_weights=False)
    - Classifier.export(self, path)
    - Predictions.score(self, metric)
    - Predictions.mistakes(self, count=5)
    - Predictions.plot_confusion(self)
    - Predictions.contact_sheet(self, count=40)
    - decompose(encoder, _, test=None, *, data=..., estimator="auto", metric="error", approx=None,
      budgets=(30, "1%", 5, 3), draws=5, order="standard", pretrained_on_train=False, seed=0, image_size=None,
      skip_unreadable=False, twin_epochs=30, ray=None, **options)
    - decompose_features(_, test=None, *, data=..., groups=None, estimator="auto", metric="error", approx=None,
      budgets=(30, "1%", 5, 3), draws=5, order="standard", pretrained_on_train=False, seed=0, device="auto",
      name="features")
    - fit_probes(X, y, l2=(0.001,), *, tolerance=0.0005, max_iterations=2000, device="auto")
    - select(encoders, _, *, data=..., by=..., shots=None, metric="error", head="linear", estimator="tse",
      environments=None, halving=True, all_images=False, image_size=None, seed=0, skip_unreadable=False,
      ray=None, **options)
    - search_readout(encoder, _, test=None, *, data=..., shots=None, by=..., linear=False,
      image_size=None, seed=0, skip_unreadable=False, ray=None, **options)
    - audit(encoder, data, test=None, *, seed=0, image_size=None, skip_unreadable=False, ray=None, **options)
    - audit_features(X, y, *, seed=0)
    - suggest(encoder, pool, count, labelled=None, *, seed=0, image_size=None, skip_unreadable=False, ray=None,
      **options)
    - extract_features(encoder, data, *, image_size=None, skip_unreadable=False, ray=None, **options)
    - monitor(encoder, data, test=None, *, metric="error", seed=0, **options)
    - monitor_callback(data, test=None, *, encoder="backbone", preprocess=None, every=1, **options)
    - log_evidence(X, y, *, prior_var, noise_var, prior_mean=0.0, one_hot=False)
    - logme(X, y, *, regression=None)
    - invariance(encoders, data, *, environments=None, image_size=None, seed=0, skip_unreadable=False,
      ray=None, **options)
    - invariance_features(X, y, env, *, seed=0, device="auto")
    - icp(X, y, env, *, alpha=0.05, max_variables=16)
    - linear_misa(state, next_state, reward, env, *, action=None, alpha=0.05, max_variables=16)
    - nonlinear_misa(observation, next_observation, reward, env, *, action=None, done=None, latent=50,
      nuisance=16, hidden=128, reward_weight=1.0, adversary_weight=0.1, consistency_weight=0.1,
      sparsity_weight=0.0, steps=2000, batch_size=96, learning_rate=0.002, seed=0, device="auto")
    - StateEncoder.load(path)
    - StateEncoder.save(self, path)
    - StateEncoder.advance(self, state, action=None)
    - StateEncoder.predict_reward(self, observation, action=None)
    - MisaSAC(policy, env, *, misa=None)
    - MisaSAC.state_encoder
    - KeepVariables(env, variables)
    - FittedClassifier
    - ClassifierFacts
    - Decomposition
    - Options
    - InputError
    - FailureWarning
  evaluate.selection:
    - log_evidence(X, y, *, prior_var, noise_var, prior_mean=0.0, one_hot=False)
    - gp_log_evidence(K, y, *, noise_var, prior_mean=0.0, one_hot=False)
    - logme(X, y, *, regression=None)
    - maximise_evidence(X, y, *, regression=None)
    - prequential(X, y, *, prior_var, noise_var, prior_mean=0.0, one_hot=False)
    - gp_prequential(K, y, *, noise_var, prior_mean=0.0, one_hot=False)
    - plot_prequential(curves)
    - sample_then_optimise(X, y, *, prior_var, noise_var, prior_mean=0.0, n_draws=16, solver="descent",
      max_steps=10000, seed=0)
    - estimate_evidence(draws, y, *, noise_var)
    - relu_kernels(X, X2=None, *, hidden_layers=1, weight_var=2.0, bias_var=0.0)
    - tse(losses, *, last=None, gamma=1.0)
    - rank_runs(runs, *, last=None, gamma=1.0)
    - LossRecorder(*, batch_size=None, data=None, settings=None)
    - LossRecorder.record(self, loss)
    - LossRecorder.end_epoch(self)
    - LossRecorder.run(self)
    - train_candidates(candidates, batches, *, epochs=1, loss=cross_entropy, optimizer=Adam, seed=0)
    - Edge(source, target, operations)
    - SearchSpace(edges)
    - SearchSpace.build(self, choice)
    - train_supernet(space, batches, *, method="fairnas", epochs=1, loss=cross_entropy, optimizer=Adam, seed=0)
    - rank_candidates(supernet, batches, *, candidates=100, steps=100, loss=cross_entropy, optimizer=Adam,
      seed=0)
    - darts_tse(space, batches, *, rounds=10, steps=100, rate=0.0003, loss=cross_entropy, optimizer=Adam,
      seed=0)
  evaluate.analysis:
    - recommend(results=None, *, shots=None, max_params=None, commercial=False, top=10, reported=None)
    - fit_scaling_law(results=None, *, w=None)
    - forecast(decomposition, factors=(2, 10))
    - design_effects(results=None, choice=None, *, methods=("controlled", "linear", "shap"), seed=0)
    - trend(results=None, *, by="best")
    - tradeoff(results=None)
    - plot_components(results=None)
    - plot_labels(results=None)
    - plot_tradeoff(results=None)
    - plot_years(results=None)
    - plot_shap(results=None, choice=None, *, seed=0)
    - report(results=None, *, title=None, pictures=True, data=None, classifier_file="model.safetensors",
      **options)

# The attributes of what each function returns, whatever its type is called. A column or key is in brackets.
results:
  load: read network readouts
  record: dim
  results_df: >
    [approx] [usability] [probe_gen] [enc_gen] [train_test] [train-nperclass-30_test] [train-nperclass-5_test]
    [train-nperclass-3_test] [train-balsbst-ntrain0.01_test] [family] [n_parameters] [epochs] [z_dim] [nviews]
    [n_augmentations] [projection_nparameters_hidden] [architecture_exact] [date_published] [patch_size]
    [notes] [train_rank] [test_uniformity]
  fit: error interval predictions diagnosis tried classes facts predict save export
  predict: >
    [path] [label] [confidence] [label_2] [confidence_2] [truth] [split] error by_class wrong
  decompose: >
    approx usability probe_gen enc_gen risk floor intervals[risk] intervals[approx] intervals[usability]
    intervals[probe_gen] intervals[enc_gen] baseline knn advice.action diagnosis classes[one].recall
    classes[one].precision few_shot skipped notes estimator provenance.converged provenance.reading
    classifier.predict predictions.mistakes
  select: >
    [expected_error] [expected_low] [expected_high] [p_best] [rank] [rank_low] [rank_high] [p_first] [score]
    [score_se] [n_rows] [image_size] [images_per_second] [dim] [n_parameters] [license] [loader] [converged]
    [failure] [weights_digest] [readout] [precision] attrs[baseline] attrs[forward_passes]
  search_readout: >
    ranking[blocks] ranking[pool] ranking[transform] ranking[head] risk default_risk gain_se save
    classifier.predict predictions.mistakes
  audit: >
    [path] [label] [split] [problem] [score] [suspect] [suggested] [copy_of] [distance] [outlier]
  audit_features: >
    [score] [suspect] [suggested]
  suggest: >
    [path] [label]
  extract_features: >
    [train].values [train].paths [train].labels [test].values
  monitor: >
    [knn_error] [probe_error] [floor] [rankme]
  invariance: >
    [errors] [standard_errors] [mean_error] [worst_error] [worst_error_se] [worst_env] [in_distribution_error]
    [gap] [p_value]
  invariance_features: >
    errors standard_errors mean_error worst_error worst_error_se worst_env in_distribution_error gap p_value
  icp: parents accepted_sets p_values intervals
  linear_misa: variables graph rejected
  nonlinear_misa: >
    losses[dynamics] losses[reward] losses[consistency] losses[entropy] losses[adversary]
  maximise_evidence: logme prior_var noise_var converged
  prequential: terms
  estimate_evidence: L L_k L_S
  relu_kernels: nngp ntk
  rank_candidates: choice
  darts_tse: choice
  fit_scaling_law: alpha w r2 predict

# A flag that ends in `=` takes a value. What is not in brackets may be required, and nothing else may be.
# `+name` stands for the flags that several commands share.
shared flags:
  columns: --path-column= --label-column= --split-column= --image-folder= --drop-label= --env-folders
  images: --range= --channels= --skip-unreadable --precision= --backend= --device= --no-cache --quiet --json
  job: --image-size= --ray=
  mistakes: --confusion= --sheet=
  table: --dataset= --root= --input=

commands:
  fit: --data= [NAME... --test= --output= --time= --no-finetune --commercial --metric= --group= --with-weights
    --report= --no-pictures --seed= +mistakes +columns +images +job]
  predict: FILE --data= [--top= --output= --csv --scores= +mistakes +columns +images]
  export: FILE --output=
  decompose: >
    [NAME... --data= --test= --features= --estimator= --order= --metric= --group= --approx= --twin-epochs=
    --budgets= --pretrained-on-train --plot= --report= --no-pictures --seed= +mistakes +columns +images +job]
  select: NAME... --data= [--by= --head= --estimator= --shots= --metric= --group= --all-images --no-halving
    --seed= +columns +images +job]
  search: NAME --data= [--test= --shots= --by= --linear --output= --top= --group= --seed= +columns +images +job]
  invariance: NAME... --data= [+columns +images +job]
  audit: --data= [NAME --test= --output= --sheet= --group= +columns +images +job]
  suggest: --pool= [NAME --data= --count= --output= +columns +images +job]
  features: NAME --data= --output= [+columns +images +job]
  regenerate: NAME... --data= --dataset= [--test= --root= --check --tolerance= --view-images= --group= --seed=
    +columns +images +job]
  causes: TABLE --target= [--env= --ignore= --drop-missing --decimal= --json]
  results: >
    [PATTERN... --where= --max-params= --commercial --sort= --descending --top= --columns= --output= --plot=
    --plot-kind= --measured --as-published --json +table]
  recommend: >
    [--shots= --max-params= --commercial --top= --names --no-reported --json +table]
  analyze: >
    [CHOICE --method= --plot= --json +table]
  report: --output= [+table]
  list: >
    [PATTERN --family= --max-params= --license= --commercial --markdown --json]
  info: NAME
  cache: >
    [--clear= --add= --older-than= --max-size= --json]
  check: >
    [NAME... --download --links]
  new: NAME --architecture= --license=
  demo: ""

# Every Torch Hub entry is promised too. Each release's folder lists its own in hub.txt.

# What is given up on purpose. Once a part of it no longer holds, CHANGELOG.md must contain its key.
breaks:
  train=:
    names:
      evaluate:
        - decompose(_, train=...)
        - decompose_features(train=...)
        - select(_, train=...)
        - search_readout(_, train=...)
  auto:
    names:
      evaluate:
        - select(_, _, *, by="evidence")
        - search_readout(_, _, *, by="evidence")
  load_winner:
    names:
      evaluate: [load_winner]
  Winner:
    names:
      evaluate: [Winner]
  ReadoutSearch:
    results:
      search_readout: facts n_test default gain
  estimation:
    results:
      decompose: estimation
  --target:
    commands:
      invariance: NAME... --data= [--target= --env= --ignore= --drop-missing --alpha=]
  --labelled:
    commands:
      suggest: --pool= [--labelled=]
