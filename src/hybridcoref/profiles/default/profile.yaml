version: 1
rules: [default.rules]
pipeline: en_core_web_sm
learner: ranking
linking: chains
threshold: -0.4
training_data: [OntoGUM train, short texts, GUM train, GAP development, LitBank train]
