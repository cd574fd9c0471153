version: 1
rules: [default.rules]
pipeline: en_core_web_sm
learner: ranking
linking: chains
threshold: -0.2
calibration_slope: 0.77
calibration_shift: -0.26
rewrite_confidence: 0.5
training_data: [OntoGUM train, short texts, GUM train, GAP development, LitBank train, labels from accurate]
