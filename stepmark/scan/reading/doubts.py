"""The reasons for asking a person that the readers of numbers, words and ticks share."""

CROSSED_OUT = "Something may be crossed out."
TWO_LINES = "There are two lines of writing."
OUT_OF_PLACE = "It does not read as anything that this box may hold."
UNCLEAR = "It can be read in two ways."
