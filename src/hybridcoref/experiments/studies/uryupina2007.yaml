# The experiments of Uryupina (2007), under the numbers of her tables and figures. `published` is
# her recall, precision and F on MUC-7: its test set, or for a study its validation set.
version: 1
profile: uryupina2007

rules: |
  define is_common(m) = not m.is_ne and not m.is_pronoun

groups:
  basic: [basic.rules]
  matching: [matching.rules]
  syntax: [syntax.rules]
  semantics: [semantics.rules]
  salience: [discourse.rules, salience.rules, subject, sentence_subject]
  recursive: ["(proana_)?cb.*", "ante_(ante|discourse).*", "chains_size.*"]
  secondary: ["(proana_)?[a-z]+_(prev|same)"]
  normalised: [".*no_(case|punct|det).*"]
  karttunen: [part_of_apposition, predicative_NP, in_negated_clause, obj_in_modal_clause,
    grammatical_role, determiner, semclass_ne]
  same_head: [same_head_exists, same_head_distance]
  surface: ["exact_match\\[.*"]

tables:
  "8.1":
    title: Naive baselines
    rows:
      - {name: merge all, link: "true", published: [85.0, 33.6, 48.2]}
      - {name: same surface, link: 'feature("exact_match[as_written]")', published: [31.7, 72.9, 44.2]}
      - {name: same head, link: 'feature("exact_match_head[as_written]")', published: [44.1, 58.3, 50.2]}
      - name: same surface, normalised
        link: feature("exact_match[no_case_no_punct_no_det]")
        published: [42.3, 73.5, 53.7]
      - name: same head, normalised
        link: feature("exact_match_head[no_case]")
        published: [52.4, 59.0, 55.5]
      - {name: apposition, link: 'feature("apposition")', published: [2.3, 69.2, 5.4]}
      - {name: copula, link: 'feature("copula")', published: [2.0, 65.0, 3.9]}
      - {name: synt_agree, link: 'feature("synt_agree")', published: [81.2, 33.0, 46.9]}
      - {name: sfirst_prev_agree, link: 'feature("sfirst_prev_agree")', published: [25.6, 22.2, 23.8]}
      - {name: compatible class, link: 'feature("compatible_semclass_soon")', published: [74.1, 31.9, 44.6]}

  "8.3":
    title: Learners by feature set
    rows:
      - {name: "rules, Soon's", learner: rules, features: [basic], published: [44.6, 74.8, 55.9]}
      - {name: "rules, all", learner: rules, published: [65.8, 51.1, 57.5]}
      - {name: "tree, Soon's", learner: tree, features: [basic], published: [53.5, 72.8, 61.7]}
      - {name: "tree, all", learner: tree, published: [65.1, 64.1, 64.6]}
      - {name: "SVM, Soon's", learner: svm, features: [basic], published: [50.9, 68.8, 58.5]}
      - {name: "SVM, all", learner: svm, published: [63.9, 67.0, 65.4]}
      - {name: "maxent, Soon's", learner: maxent, features: [basic], published: [49.2, 64.1, 55.7]}
      - {name: "maxent, all", learner: maxent, published: [50.5, 72.2, 59.4]}

  "8.4":
    title: Each source of knowledge alone
    rows:
      - {name: matching, features: [matching], published: [52.2, 61.2, 56.3]}
      - {name: syntax, features: [syntax], published: [7.6, 68.5, 13.8]}
      - {name: semantics, features: [semantics], published: [28.5, 48.3, 35.9]}
      - {name: salience, features: [salience], published: [86.6, 35.2, 50.0]}

  "6.18":
    title: Each source added to Soon's features (also Tables 4.18 and 5.12)
    rows:
      - {name: "Soon's", features: [basic], published: [50.5, 75.3, 60.4]}
      - {name: with matching, features: [basic, matching], published: [58.4, 63.1, 60.6]}
      - {name: with syntax, features: [basic, syntax], published: [52.2, 75.2, 61.7]}
      - {name: with semantics, features: [basic, semantics], published: [55.6, 67.5, 61.0]}
      - name: with main salience
        features: [basic, salience]
        without: [recursive, secondary]
        published: [55.4, 75.3, 63.8]
      - name: with recursive salience too
        features: [basic, salience]
        without: [secondary]
        published: [54.7, 76.0, 63.7]

  figure-8.1:
    title: Learning curves
    vary: share of the training documents
    values: [0.33, 0.5, 0.67, 0.83, 1]
    common: {share: $x}
    rows:
      - {name: "rules, Soon's", learner: rules, features: [basic]}
      - {name: "rules, all", learner: rules}
      - {name: "tree, Soon's", learner: tree, features: [basic]}
      - {name: "tree, all", learner: tree}
      - {name: "SVM, Soon's", learner: svm, features: [basic]}
      - {name: "SVM, all", learner: svm}
      - {name: "maxent, Soon's", learner: maxent, features: [basic]}
      - {name: "maxent, all", learner: maxent}

  "7.2":
    title: Finding markables that have no antecedent
    measure: detector
    common: {target: non_anaphors}
    rows:
      - {name: take all, features: [], published: [100, 66.5, 79.9]}
      - {name: all features, published: [93.5, 82.3, 87.6]}
      - {name: surface, features: [matching], published: [100, 66.5, 79.9]}
      - {name: syntax, features: [syntax], published: [97.4, 72.0, 82.8]}
      - {name: semantics, features: [semantics], published: [98.5, 68.9, 81.1]}
      - {name: salience, features: [salience], published: [91.2, 69.3, 78.7]}
      - {name: same head, features: [same_head], published: [84.5, 81.2, 82.8]}
      - {name: "Karttunen's", features: [karttunen], published: [91.6, 71.2, 80.1]}
      - {name: syntax and same head, features: [syntax, same_head], published: [90.0, 83.5, 86.6]}

  "7.3":
    title: Finding markables that are no antecedent
    measure: detector
    common: {target: non_antecedents}
    rows:
      - {name: take all, features: [], published: [100, 66.5, 79.9]}
      - {name: all features, published: [95.7, 69.2, 80.4]}
      - {name: surface, features: [matching], published: [94.6, 68.5, 79.5]}
      - {name: syntax, features: [syntax], published: [95.7, 69.2, 80.4]}
      - {name: semantics, features: [semantics], published: [94.9, 69.4, 80.2]}
      - {name: salience, features: [salience], published: [98.9, 67.0, 79.9]}
      - {name: same head, features: [same_head], published: [100, 66.5, 79.9]}
      - {name: "Karttunen's", features: [karttunen], published: [99.3, 67.3, 80.2]}

  "7.4":
    title: Soon's features behind an oracle's filter
    common: {features: [basic]}
    rows:
      - {name: no filter, published: [54.5, 56.9, 55.7]}
      - {name: true anaphors, oracle: [anaphors], published: [49.6, 73.6, 59.3]}
      - {name: true antecedents, oracle: [antecedents], published: [54.2, 69.4, 60.9]}
      - {name: both, oracle: [anaphors, antecedents], published: [52.9, 81.9, 64.3]}

  figure-7.2:
    title: Behind a learned filter
    vary: least probability
    values: [0, 0.1, 0.2, 0.3, 0.4, 0.5]
    rows:
      - {name: "anaphors, Soon's", features: [basic], filter: anaphor.anaphoricity >= $x}
      - {name: "antecedents, Soon's", features: [basic], filter: antecedent.antecedenthood >= $x}
      - {name: "anaphors, all", filter: anaphor.anaphoricity >= $x}

  "8.5":
    title: Anaphors that are missed
    measure: recall_errors
    rows:
      - name: SVM, all
        classes: &classes
          pronoun: anaphor.is_pronoun
          two names: anaphor.is_ne and antecedent.is_ne
          apposition: feature("apposition_basic")
          copula: feature("copula_all")
          same head: feature("exact_match_head[no_case]")
          description of a name: antecedent.is_ne
          name for a description: anaphor.is_ne
          two descriptions: antecedent.is_common

  "8.7":
    title: Wrong links
    measure: precision_errors
    rows:
      - {name: "SVM, all", classes: *classes}

  "3.10":
    title: Names
    measure: links
    common: {pairs: anaphor.is_ne and antecedent.is_ne}
    rows:
      - {name: baseline1, features: [surface], without: [normalised], published: [65.9, 51.8, 58.0]}
      - {name: "baseline1, normalised", features: [surface], published: [73.9, 53.7, 62.2]}
      - {name: baseline2, features: [surface, exact_match_head.*], published: [73.9, 53.7, 62.2]}
      - {name: first, features: [surface, exact_match_first.*], published: [73.9, 53.7, 62.2]}
      - {name: last, features: [surface, exact_match_last.*], published: [81.8, 49.7, 61.8]}
      - {name: MED-head, features: [surface, MED.*], without: [.*head.*], published: [73.9, 53.7, 62.2]}
      - {name: MED+head, features: [surface, MED.*], published: [73.9, 53.7, 62.2]}
      - {name: rarest, features: [surface, .*rarest.*], published: [81.8, 52.6, 64.0]}
      - name: no_web_parser
        features: [matching]
        without: [.*rarest.*, .*head.*, .*_h, abbrev.*]
        published: [81.8, 50.3, 62.3]
      - {name: no_web, features: [matching], without: [.*rarest.*], published: [87.5, 52.4, 65.5]}
      - {name: all, features: [matching], published: [87.5, 52.4, 65.5]}

  "4.16":
    title: Pairs in one sentence
    measure: links
    common: {pairs: anaphor.sentence == antecedent.sentence}
    rows:
      - {name: "Soon's", features: [basic], published: [29.1, 62.5, 39.7]}
      - {name: syntax, features: [syntax], published: [14.6, 48.4, 22.4]}
      - {name: both, features: [basic, syntax], published: [35.9, 58.7, 44.6]}

  "5.9":
    title: Common nouns
    measure: links
    common: {anaphors: anaphor.is_common}
    rows:
      - {name: same phrase, link: 'feature("STR_MATCH")', published: [33.0, 52.1, 40.4]}
      - {name: "Soon's", features: [basic], published: [39.3, 50.0, 44.0]}
      - {name: semantics, features: [semantics], published: [51.8, 35.6, 42.2]}
      - {name: both, features: [basic, semantics], published: [58.0, 38.9, 46.6]}

  "6.13":
    title: Pronouns
    measure: links
    common: {anaphors: anaphor.is_pronoun, features: [salience]}
    rows:
      - {name: "Soon's", features: [basic], published: [54.1, 55.7, 54.9]}
      - name: first in this or the last sentence
        link: feature("sfirst_same_agree") or feature("sfirst_prev_agree")
        published: [60.0, 70.4, 64.8]
      - {name: main, without: [recursive, secondary], published: [71.1, 67.1, 69.1]}
      - {name: main and recursive, without: [secondary], published: [72.6, 69.5, 71.0]}
      - {name: main and secondary, without: [recursive], published: [71.1, 68.6, 69.8]}
      - {name: all salience, published: [66.7, 70.9, 68.7]}
