# With --profile and this folder's name, every command uses my.rules.
version: 1
extends: default
added_rules: [my.rules]
