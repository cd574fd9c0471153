# No learned scorer: the hard rules of `default`, and a sieve for what they leave open.
version: 1
rules: [sieve.rules]
learner: none
