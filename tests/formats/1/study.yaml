version: 1
profile: soon2001
groups: {names: ["alias|.*name.*"]}
tables:
  share:
    title: More training text
    vary: share of the documents
    values: [0.5, 1]
    common: {learner: tree}
    rows:
      - {name: no names, without: [names], share: $x}
