version: 1
rules: [papers/uryupina2007.rules]
pipeline: en_core_web_sm
learner: svm
sampling: soon
linking: closest
threshold: 0
training_data: [GUM train]
