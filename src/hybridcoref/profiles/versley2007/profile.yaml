version: 1
rules: [papers/versley2007.rules]
pipeline: en_core_web_sm
scorer: default
linking: chains
threshold: 0
training_data: [OntoGUM train]
