# Tables 2 and 3 of Versley (2007). `published` is his precision, recall, F and precision on the
# cases with no shared head (NSH), on German newspaper text. Nothing is trained.
version: 1
profile: versley2007

rules: |
  include "papers/versley2007/recall.rules"
  include "papers/versley2007/baselines.rules"

tables:
  "2":
    title: Baseline results
    measure: selection
    common: &setting
      # A predicate or an appositive is tied to its antecedent by syntax, and not by word knowledge.
      anaphors: anaphor.is_description and not anaphor.is_predicate and not anaphor.is_appositive
    rows:
      - {name: Same head, cascade: [same_head], published: [87, 50, 63]}
      - {name: Nearest (4), cascade: [same_head, nearest_4], published: [57, 55, 56, 12]}
      - {name: Class and gender (4), cascade: [same_head, class_4], published: [68, 61, 64, 35]}
      - {name: Class and gender (16), cascade: [same_head, class_16], published: [67, 62, 65, 36]}
      - {name: Hypernymy, cascade: [same_head, plain_hypernym], published: [83, 58, 68, 67]}
      - {name: Node distance (4), cascade: [same_head, node_distance_4], published: [71, 61, 65, 39]}
      - {name: Patterns (4), cascade: [same_head, patterns_4], published: [83, 54, 66, 55]}
      - {name: TheY (4), cascade: [same_head, they_4], published: [66, 59, 62, 29]}
      - {name: TheY (16), cascade: [same_head, they_16], published: [66, 60, 63, 31]}
      - {name: TheY with G2 (16), cascade: [same_head, they_g2_16]}
      - {name: Lin (4), cascade: [same_head, lin_4], published: [66, 60, 63, 30]}
      - {name: Lin (16), cascade: [same_head, lin_16], published: [69, 64, 66, 39]}
      - {name: RFF (16), cascade: [same_head, rff_16]}
      - {name: PL03 (4), cascade: [same_head, pl_4], published: [68, 63, 65, 38]}
      - {name: PL03 (16), cascade: [same_head, pl_16], published: [70, 64, 65, 42]}
      - {name: 15 most similar (4), cascade: [same_head, listed_15], published: [82, 54, 65, 50]}
      - {name: 100 most similar (16), cascade: [same_head, listed_100], published: [73, 60, 66, 42]}

  "3":
    title: Combination-based approaches
    measure: selection
    common: *setting
    rows:
      - {name: TheY + class, cascade: [same_head, they_class], published: [76, 60, 67, 47]}
      - {name: TheY bounded, cascade: [same_head, they_bounded], published: [78, 59, 67, 50]}
      - {name: Lin + class, cascade: [same_head, lin_class], published: [71, 63, 67, 43]}
      - {name: Lin bounded, cascade: [same_head, lin_bounded], published: [80, 58, 67, 53]}
      - {name: PL03 + class, cascade: [same_head, pl_class], published: [72, 64, 68, 45]}
      - {name: PL03 bounded, cascade: [same_head, pl_bounded], published: [80, 59, 68, 57]}
      - name: Cascade with the paper's checks alone
        cascade: [same_head, plain_hypernym, patterns_4, listed_25, lin_bounded]
        published: [79, 68, 73, 63]
      - name: "Our cascade: WordNet"
        cascade: [same_head, hypernym, rarer_sense]
        published: [83, 57, 68, 67]
      - name: < patterns
        cascade: [same_head, hypernym, rarer_sense, pattern]
        published: [81, 62, 70, 64]
      - name: < shared word
        cascade: [same_head, hypernym, rarer_sense, pattern, shared_word]
      - name: < 25 most similar
        cascade: [same_head, hypernym, rarer_sense, pattern, shared_word, most_similar]
        published: [79, 65, 72, 62]
      - name: < Lin bounded
        cascade: [same_head, hypernym, rarer_sense, pattern, shared_word, most_similar,
          bounded_similarity]
        published: [79, 68, 73, 63]
      - name: < Lin < TheY
        cascade: [same_head, hypernym, rarer_sense, pattern, shared_word, most_similar,
          bounded_similarity, similarity, association]
        published: [74, 70, 72, 54]
