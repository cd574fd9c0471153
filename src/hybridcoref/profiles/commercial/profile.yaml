version: 1
extends: default
training_data: [OntoGUM and GUM train under CC BY or CC BY-SA, short texts, GAP development, LitBank train]
