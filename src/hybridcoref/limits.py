"""The sizes past which input is refused. Each is far above what real work needs."""

RULE_FILE_BYTES = 2_000_000
LIST_FILE_BYTES = 50_000_000
INCLUDE_DEPTH = 50
NESTING = 120  # of an expression, with the defines that it uses written out
EXPRESSIONS = 300_000  # in all the rules, with defines and families written out
FAMILY = 2_000  # features from one statement
LOOPS = 8  # `for` inside `for`
BUILT_STRING = 2_000  # characters; a longer string or tuple that rules build is unknown
SYNTAX_ERRORS = 100  # in one file, after which the rest is not read
MODEL_BYTES = 1_000_000_000  # unpacked
CACHE_MEGABYTES = 500  # past this, the entries that were used longest ago are removed
PROFILE_BYTES = 100_000
ADAPTER_RANK = 1_024
THESAURUS_LEAST_NOUNS = 100  # that are frequent enough to be compared
THESAURUS_NOUNS = 30_000  # past this, the rarest are left out
THESAURUS_PAIRS = 8_000_000  # counted for one measure; past this, the rarest are forgotten
ENTITY_NAMES = 3_000  # names and aliases in one list of known entities
# spaCy's cost grows faster than the length of a passage, and than that of a word.
LONGEST_PASSAGE = 5_000  # characters; a longer one is parsed in pieces
LONGEST_WORD = 200  # likewise
PIPELINE_STRINGS = 400_000  # spaCy keeps every word that it meets; past this, it is loaded again
