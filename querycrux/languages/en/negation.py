"""The words that can rule something out."""

import re

NEGATION = re.compile(
    r"\b(?:no|not|non|never|nothing|none|neither|nor|without|w/o|w/out|sans|minus|zero|except|excluding|exclude|but"
    r"|besides|other than|apart from|instead|rather|avoid|skip|hate|dont|wont|cant|isnt|arent|anti)\b"
    r"|n't\b|\bnon|(?:free|less)\b|(?:^|\s)-\w",
    re.IGNORECASE,
)
# With one of these, a query is said by someone, who has endless other ways to turn a thing down.
SPEAKER = re.compile(r"\b(?:i|my|me|we|our|you|he|she|his|her|they|it|is|was|are|were)\b", re.IGNORECASE)
