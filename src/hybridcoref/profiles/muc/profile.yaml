version: 1
rules: [muc.rules]
pipeline: en_core_web_sm
learner: ranking
linking: chains
threshold: -0.4
calibration_slope: 0.81
calibration_shift: -0.09
rewrite_confidence: 0.5
training_data: [GUM train, short texts, GAP development]
