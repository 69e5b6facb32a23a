"""Amounts, their bounds and sort orders in English."""

from querycrux.languages.en.numerals import ONES, SCALES, SMALL, TEENS, TENS, read_part, read_range
from querycrux.languages.en.units import CODES, COINS, CURRENCIES, SIGNS, UNITS
from querycrux.languages.figures import FRACTION
from querycrux.languages.wording import Wording, any_of, pattern

_WORD = rf"{any_of({*COINS, *UNITS})}(?!(?<=[a-z'])(?!x ?[0-9])[a-z]|(?<=[{SIGNS}])[0-9])"
_MONEY = r"(?:dollars?|bucks?|quid|euros?|pounds)\b"
_LARGE = r"(?:thousand|grand|million|lakhs?|lacs?|crores?|k)\b"
# Two numbers in a row are one only after a bound or a sign: "under one fifty", but "a red one fifty dollars".
_BOUNDED = f"""(?:(?<=[{SIGNS}])|(?<=under )|(?<=than )|(?<=about )|(?<=around )|(?<=below )|(?<= to )|(?<= is )
    |(?<=over )|(?<=above )|(?<=budget ))"""
_SHORTHAND = rf"""(?:{_BOUNDED}|(?!\w+ (?!ninety.(?:nine|five)){SMALL} {_MONEY}))
    (?:{ONES}|{TEENS}|{TENS}(?: {ONES})?(?= ninety))[ -](?!{ONES}\b){SMALL}(?! hundred)"""
_TIMES = rf"(?:{SMALL}(?: and a half| point {ONES})?|(?:half )?a|(?:a )?couple(?: of)?|(?:a )?few|several)"
_HUNDREDS = rf"(?:{_TIMES}[ -])?hundred(?:[ -](?:and )?{SMALL}(?! hundred| {TENS}))?"
_SPELLED = rf"""
    (?:(?:{_HUNDREDS}|{_TIMES}) {_LARGE}|thousand\b)(?: and a half| (?:and )?(?:{_HUNDREDS}|{SMALL}))?
    |{_HUNDREDS}|{_SHORTHAND}|{SMALL}(?: and a half| point {ONES}(?: {ONES})?)?
    |(?:a )?(?:fiver|tenner)\b|half(?: an?)?(?=[ -]{_WORD})|a(?= (?:dollar|buck|quid|euro)\b)"""
_FIGURE = rf"""
    (?:[0-9]{{1,3}}(?: 000)+(?![0-9])
    |{_BOUNDED}(?:[0-9] [0-9]{{3}}(?![0-9]| ?(?!{_MONEY}){any_of(UNITS)}\b)
        |[0-9]{{2,3}} [0-9]{{3}}(?=$|[,.]| {_MONEY}| ?[{SIGNS}]))(?:[.,][0-9]{{2}}(?![0-9]))?
    |(?:[0-9]|(?<![\w.])\.(?=[0-9]))[0-9]*+(?:[.,][0-9]++|'[0-9]{{3}}(?![0-9]))*+)
    (?: ?(?:{_LARGE}|hundred\b))?"""
_NEXT_AMOUNT = f" [0-9{SIGNS}]"
_ABOUT = r"about|around|roughly|approximately|approx\.?|near|nearly|close to|circa|like|maybe|say"
_NEGATION = "(?:no|not|nothing|never|without|(?:do|does|did|wo|ca|[cw]ould|should|must|need|is|are)n'?t|cannot)"
_VERBS = """(?:want|wanna|wish|like|to|be|go|going|gonna|spend|spending|pay|paying|cost|costs|costing|really|any
    |anything|much|do|it|me|show|that|that's|is|priced|afford|willing|looking|for|a penny|a cent|weigh|weighing)"""
_THAN = "than(?: or equal to)?"
_OVER = f"""over|above|(?:more|higher|greater|pricier|dearer|more expensive|bigger|larger|longer|wider|taller|heavier)
    [ ]{_THAN}|exceed(?:s|ing)?|beyond|past|upwards of|north of|in excess of"""
_UNDER = f"under|below|(?:less|lower|cheaper|fewer|smaller|shorter|narrower|lighter) (?:{_THAN}|then)|south of"
_BY = "(?:(?:sort(?:ed)?|order(?:ed)?|rank(?:ed)?) )?by"
_FIRST = "(?: first)?"

WORDING = Wording(
    # Each branch starts with one character, which lets the search skip all the others.
    hint=pattern(r"""
        0|1|2|3|4|5|6|7|8|9|t(?:w[oe]|h(?:ree|ir|ous)|en(?<![a-z]ten))|f(?:o(?:ur|rty)|i(?:ve|ft))|s(?:ix|even)
        |e(?:ight(?<![a-z]eight)|leven)|nine|one(?<![a-z]one)|h(?:undred|alf)|grand|dollar|buck|quid|euro|lakh|million"""),
    needless_spaces=pattern("(?<= ) +"),
    reach=48,
    is_spaced=True,
    amount=pattern(rf"""
        (?:(?=[0-9.{SIGNS}])|\b(?=[a-z]))
        (?P<sign>(?:(?:us|ca?|au?|nz|hk|sg?|r)?[{SIGNS}]|{any_of(CODES)}\.?(?= ?[0-9])) ?)?
        (?P<number>(?=[0-9.])(?:{FRACTION}|{_FIGURE})
            |(?=a |co|h[au]|on|t[weh]|f[oie]|s[ie]|e[il]|ni)(?:{_SPELLED}))
        (?P<plus>\+(?![0-9]))?
        (?:[ -]?(?<![ -](?=a\b|'))(?P<word>{_WORD})(?P<part> and (?:[0-9]{{1,2}}|{SMALL}) cents)?)?"""),
    read=read_range,
    read_part=read_part,
    scales=SCALES,
    currencies=CURRENCIES,
    coins=COINS,
    units=UNITS,
    joiner=pattern(r"\.?(?: (?:to|or|through|thru) | ?[-~] ?|(?P<paired> (?:and|&) ))"),
    between=("between ", " range"),
    lead=pattern(rf"""
        (?:\b|(?=[<>≤≥~]))
        (?:(?P<max>{_NEGATION} (?:{_VERBS} ){{0,5}}(?:{_OVER})|{_UNDER}|up ?to|at (?:the )?(?:very )?most|max(?:imum)?
            |within|sub|limit|ceiling|cap(?:ped at)?|tops|as (?:high|much) as|(?:go|stretch) to
            |most i(?:'ll|'d| can| will| would| want to) [a-z]+|<=?|≤)
        |(?P<min>{_NEGATION} (?:{_VERBS} ){{0,5}}(?:{_UNDER})|{_OVER}|at ?least|min(?:imum)?|starting (?:at|from)
            |from(?= ?[{SIGNS}]?$)|>=?|≥)
        |(?P<cap>only (?:have|got|spend|afford)(?: got)?)
        |(?P<about>{_ABOUT}|~))
        (?:'s)?(?:[ ,:]+(?:{_ABOUT}|is|of|the|budget|price|spend|would be)){{0,3}}[ :-]*$"""),
    tail=pattern(rf"""
        (?:\.(?= (?:or|and) ))?(?: (?:each|apiece|a pair|a piece|total|long|wide|tall|high|deep))?,?[ -]?
        (?:(?P<max>(?:or|and|&) (?:less|under|below|lower|cheaper|fewer|smaller|shorter|lighter)(?! than|{_NEXT_AMOUNT})
            |tops|at (?:the )?(?:very )?(?:most|max|maximum|outside)|at a (?:push|stretch)
            |(?:(?:is|as) (?:my|the) )?(?:absolute |upper |hard )?(?:limit|ceiling|cap|max(?:imum)?)
                (?!{_NEXT_AMOUNT}| of| is)
            |is (?:the most|all i|as high as)|(?:and )?no more(?! than))
        |(?P<min>(?:or|and|&) (?:more|over|above|up(?:wards?)?|higher|greater|bigger|larger|longer|wider|taller)
                (?! than| to|{_NEXT_AMOUNT})
            |min(?:imum)?(?!{_NEXT_AMOUNT})|plus(?=$|[,.])|at (?:the )?least(?= ?[,.]|$))
        |(?P<about>or so|or thereabouts|give or take|ish|range|mark|ballpark|more or less)
        |(?P<plain>budget|to spend|all in|all told|is (?:my budget|plenty)|for the (?:lot|pair)))\b"""),
    refusal=pattern(r"""
        \b(?:not|nothing|don'?t want|avoid|skip|exclude|can'?t (?:afford|do|spend))
        (?: anything| the| a| ones| any)? $"""),
    rejection=pattern(r"""
        [ ](?:is|was|seems|would be|'s)(?: just| way| a bit| far){0,3}
        [ ](?:(?P<dear>too (?:much|expensive|pricey|steep|dear)|out\b|a no\b|crazy|ridiculous)
        |(?P<those>too (?:cheap|small|little)|junk|rubbish))"""),
    correction=pattern(r"\b(?:no|wait|actually|sorry|i mean|make (?:it|that)|rather|scratch that)[ ,.]+$"),
    conjunction=pattern("[, ]{0,2}(?:and |but )?"),
    sort_hint=pattern("est|most|least|top|by |first|new|just|price|recent"),
    sort=pattern(rf"""
        \b(?:(?P<cheapest>(?:cheapest(?: priced?)?|lowest[ -](?:priced?s?|cost)|least (?:expensive|costly|pricey)
                |most (?:affordable|inexpensive)|best prices?){_FIRST}
            |(?:{_BY} )?prices?[,:]? \(?(?:from )?(?:low(?:est)?[ -]to[ -]high(?:est)?|asc(?:ending)?)
            |low(?:est)? to high(?:est)? price|(?:sort(?:ed)?|order(?:ed)?) by price(?![,:]? \(?(?:from|high|desc)))
        |(?P<dearest>(?:most (?:expensive|costly|pricey)|priciest|(?<=the )dearest|costliest
                |highest[ -](?:priced?|cost)){_FIRST}
            |(?:{_BY} )?prices?[,:]? \(?(?:from )?(?:high(?:est)?[ -]to[ -]low(?:est)?|desc(?:ending)?)
            |high(?:est)? to low(?:est)? price)
        |(?P<best_selling>(?:(?:best|top|highest|biggest|fastest)[ -]?sell(?:ing|ers?)
                |most[ -](?:popular|sold|bought|purchased|ordered)|sells (?:the )?(?:best|most)){_FIRST}
            |{_BY} (?:popularity|sales))
        |(?P<best_rated>(?:(?:best|top|highest|most highly)[ -](?:rated|reviewed)
                |(?:best|top|highest) (?:customer |user |star )?(?:ratings?|reviews)|most stars){_FIRST}
            |{_BY} (?:customer |average )?(?:ratings?|reviews))
        |(?P<newest>(?:newest|(?<!at the )latest|most recent(?:ly (?:added|released))?|new (?:arrivals?|releases?)
                |(?:just|newly|recently) (?:released|arrived|added|launched)){_FIRST}|{_BY} (?:release )?date))\b"""),
    unwanted=pattern(rf"""
        \b(?:{_NEGATION}|avoid|skip|except|(?:any|every)thing but|other than)
        (?: (?:necessarily|need|want|have|has|to|be|for|the|your|after|looking|care|about|very|just|show|me
            |buy)){{0,5}} $"""),
)
