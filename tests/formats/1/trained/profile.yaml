version: 1
rules:
- rules/tiny.rules
added_rules: []
pipeline: en_core_web_sm
thesaurus: ''
scorer: ''
learner: maxent
learner_options: {}
sampling: all
window: 0
linking: chains
threshold: 0.0
calibration_slope: 1.0
calibration_shift: 0.0
rewrite_confidence: 0.7
encoder: ''
encoder_weight: 0.5
encoder_options: {}
training_data:
- corpus.jsonl
