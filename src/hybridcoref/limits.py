"""The sizes past which input is refused. Each is far above what real work needs."""

RULE_FILE_BYTES = 2_000_000
LIST_FILE_BYTES = 50_000_000
INCLUDE_DEPTH = 50
NESTING = 120  # of an expression, with the defines that it uses written out
EXPRESSIONS = 300_000  # in all the rules, with defines and families written out
FAMILY = 2_000  # features from one statement
PROFILE_BYTES = 100_000
