version: 1
rules: [papers/soon2001.rules]
pipeline: en_core_web_sm
learner: tree
sampling: soon
linking: closest
threshold: 0
training_data: [GUM train]
