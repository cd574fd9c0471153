"""A pretrained encoder's judgement of candidate pairs: the `accurate` profile's second scorer."""
