version: 1
rules: [muc.rules]
pipeline: en_core_web_sm
learner: ranking
linking: chains
threshold: -0.4
training_data: [GUM train, short texts, GAP development]
