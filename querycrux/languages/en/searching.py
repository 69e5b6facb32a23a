"""The English words that shape a search, and name nothing that is for sale."""

import re


def _set_of(words: str) -> frozenset[str]:
    return frozenset(words.split())


# These are never searched for, unless a query holds nothing else.
LINKS = _set_of("a an and are as at be but by for from if in into is it no not of on or that the to with")
# One of these phrases shows that a query is a request in sentences, and not a list of keywords.
REQUEST = re.compile(
    r"\b(?:(?:i|we)(?:['’](?:m|d|ll|ve|re)\b| (?:am|are|was|want|need|would|will|like|have|had|just|really)\b)"
    r"|im |(?:look|search|shopp?)(?:ing)? for\b|(?:show|find|get|give|help|buy|order|tell) (?:me|us)\b|please\b"
    r"|(?:can|could|would|do|have|will) (?:you|i|we)\b|(?:is|are) there\b|^(?:find|need|want|buy|recommend)\b"
    r"|(?:what|where|which)(?:['’]s| is| are| can| do)\b|for my\b"
    r"|(?:that|which|it) (?:is|are|has|have|can|should|must)\b)"
)
# In a request these are filler too. Among keywords they may be meant: "can opener", "help desk", "i beam".
FILLER = _set_of("""
    i im i'm i'd i'll i've me my mine we we're we'd us our you your he she her his him they them their its it's this
    these those there there's that's what what's where which who when how any anything some something someone one ones
    am was were been being have has had having do does did don't doesn't dont isn't can can't could would should will
    must may might want wants wanted wanna need needs needed like love prefer preferably ideally hope hoping try trying
    look looking search searching seek seeking find finding get getting give got show see tell help buy buying purchase
    order shop shopping recommend suggest sell carry stock available interested choose pick select go going come comes
    make makes made sure use used using contain contains please thanks thank hi hello hey ok okay um uh yeah yes well
    so very really just also too only quite maybe then than about around either both such other without except
    good nice great kind sort type item product thing size sized color colour colored coloured
""")
# In a query that limits a measure, these say only how.
BOUNDS = _set_of("least most under over less more than above below up between min max minimum maximum")
# What follows one of these says what the product is for, or what comes with it.
FOR = frozenset(["for", "fit", "fits", "compatible"])
WITH = frozenset(["with", "including", "includes", "featuring", "by", "from", "that", "which"])
# These often end a product's name without being what it is.
NO_HEAD = _set_of("""
    set kit pack pk count ct piece pc pcs new size small medium large xl xxl black white blue red green gray grey brown
    pink purple yellow silver gold discontinued refurbished
""")
_COUNTING = "one two three four five six seven eight nine ten eleven twelve"
NUMERALS = {word: str(value) for value, word in enumerate(_COUNTING.split(), 1)}
# How a title says that a product is without something. Engines drop "no", so that cannot be searched for.
DENIALS = ("{} free", "non {}", "without {}", "zero {}")
DENIED_BEFORE, DENIED_AFTER = r"\b(?:non|zero|anti)[- ]?", r"[- ]?(?:free|less)\b"
