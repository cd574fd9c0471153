version: 1
extends: default
encoder: FacebookAI/roberta-base
encoder_weight: 0.45
threshold: -0.4
training_data: [OntoGUM train, GUM train, GAP development, LitBank train]
