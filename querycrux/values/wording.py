"""What surrounds a price in each language. The patterns see lower case, and compile on first use."""

import re
from functools import cache
from typing import NamedTuple

from querycrux.values.numerals import NUMERALS


class Wording(NamedTuple):
    reach: int  # how many characters around an amount can bear on it

    # The groups are `number`; `money` or `sign`, a sure currency; `unit`, which may be one; `odd`, `dimes`, `tenths`.
    amount: re.Pattern[str]
    joiner: re.Pattern[str]  # between the ends of a range; the group `paired` needs "between"

    # Searched for in what comes before.
    lead: re.Pattern[str]  # a bound, named by its group; a `cap` is a maximum unless "about" follows
    cue: re.Pattern[str]  # says that money comes next
    correction: re.Pattern[str]
    measured: re.Pattern[str]  # says that something other than money comes next
    person: re.Pattern[str]  # makes a small number an age
    spent: re.Pattern[str]  # the price of something else
    recalled: re.Pattern[str]  # the same on weaker evidence, which a limit overrules
    refusal: re.Pattern[str]
    request: re.Pattern[str]

    # Matched against what comes after.
    tail: re.Pattern[str]  # as `lead`; `enough` marks money but sets no bound
    measure: re.Pattern[str]  # a unit of something other than money
    counted: re.Pattern[str]  # what the number may be a count of
    pause: re.Pattern[str]  # shows that the number counts nothing
    topic: re.Pattern[str]  # makes the bounded number something other than a budget
    rejection: re.Pattern[str]  # the group `dear` says why
    owned: re.Pattern[str]  # a thing with this price, and then a wish for another thing


def _compile(reach: int, **patterns: str) -> Wording:
    # Line breaks and their indents are layout. Other spaces count, which they would not under re.VERBOSE.
    return Wording(reach, **{name: re.compile(re.sub(r"\n *", "", pattern)) for name, pattern in patterns.items()})


_FIGURE = r"[0-9]++(?:,[0-9]{3}(?![0-9]))*+(?:\.[0-9]++)*+"


@cache
def chinese() -> Wording:
    classifier = "[个只件条双套台张本支瓶盒包袋箱罐份斤米对把根片顶副卷桶]"
    each = f"(?:[一每/]{classifier})"
    # In 两百一条 and 三百一定 the last 一 starts the next word.
    spelled = f"[{NUMERALS}](?:(?!一(?:{classifier}|[定共般起样]))点?[{NUMERALS}])*+"
    scaled = r"(?:(?:[百千万]|k|(?<=(?<![0-9])[1-3])w|(?<=\.[0-9])w)(?:[0-9](?![0-9])[千百]?)?(?![a-z]))?"
    about = "大概|大约|大致|差不多|约莫|约|接近|将近|估计"
    negation = "(?:不|别|勿|没法|甭)(?:要|能|可以|可|得|想|希望|准|许|会|用|应该?|太|给我|打算|愿意)*(?:花|买|价格)?"
    over = "超过|超出|高于|高过|大于|多于|贵于|贵过|超"
    under = "低于|少于|小于|低过"
    stop = r"(?:$|[^\w]|[吧啊呀哈呢嘛啦哦喔吗])"
    return _compile(
        reach=16,
        amount=rf"""
            (?=[0-9¥$£€{NUMERALS}])(?P<sign>[¥$£€] ?)?
            (?P<number>{_FIGURE}{scaled}
                |百八?十(?=[来块])
                |(?![一二两三四五六七八九](?![{NUMERALS}元块毛点到至~-])){spelled})
            (?:(?P<odd>[多几](?![少功用色个]))|[来把](?=[块元]))? ?
            (?:(?P<money>块钱|快钱|块大洋|元钱|元人民币|人民币|rmb|美元|美金|刀(?=[以左上])|蚊(?=[以左上])|大洋
                    |[元块](?=[以之][内下里]))
                |(?P<unit>元(?![素旦宵宝气件器])|块|(?P<dimes>毛钱|毛(?=以|左右)))
                (?:(?P<tenths>[1-9一二三四五六七八九])(?:毛钱?|(?=[的以左]|包邮|{stop})))?)?""",
        joiner="(?: ?(?:到|至|[-~]{1,2}) ?|(?P<paired>[和跟与]))",
        lead=rf"""
            (?:(?P<max>{negation}(?:{over}|过|上)|{under}|不到|不满|不足|最多|至多|顶多|最高|最贵|上限|封顶|顶天|撑死
                |<=?|≤|under|below)
            |(?P<min>{negation}(?:{under})|{over}|至少|最少|最低|起码|下限|>=?|≥)
            |(?P<cap>控制在?|限制在|卡在|压在|只有|只剩|只给了?|只能[花出给]|只想花)
            |(?P<about>{about}))
            (?:{about}|[也就是在为到要花个出给了能只: ]|预算|价[格位钱]|接受|可以){{0,4}}$""",
        cue=rf"""
            (?:预算|价[格位钱]|[售单总报定均]价|费用|花费|经费|资金|租金|多少钱|[想算备能以意多]花|准备了?
                |手[里头上]就?有)
            (?:{about}|[的话就是在为有要个嘛呢吧啊也还都得给定设置了:, ]|希望|最好|尽量|控制|范围|区间
                |[提加降放调改涨][高宽]?[到成]){{0,6}}$""",
        correction="""
            (?:不对|不不|[啊哦呃]不|错了|算了|改成|改到|还是|或者说|我是说|[加提降]到|放宽到)[,. 啊是就那吧还]{0,4}$""",
        measured=r"""
            (?:(?:身高|体重|年龄|年纪|岁数|今年|尺[寸码]|[码型编]号|码数|鞋码|[腰胸头臀]围
                |[长宽高厚深温湿亮浓密精速]度|直径|口径
                |[重容电数销含流风音]量|容积|功率|功耗|电压|面积|承重|续航|分辨率|刷新率|像素|转速|度数|近视|血[压糖]
                |人数|[评考]分
                |内存|噪音|时速|[重宽]|个子|个头|间距|距离|色温|焦段|面[值额]|克数|支数|防晒值|spf|dpi)
            [的是在为有要得个就能都也最好大概约: ]{0,4}
            |[米第满减*×/#.]|[0-9][:-])$""",
        person="(?:孩子|宝宝|小孩|儿子|女儿|娃)[才刚都]?$",
        spent="""
            (?:花了|花掉了?|用了|付了|[省亏赔]了|原价|买成|[满减返省值]|便宜了?|优惠了?|(?<![含加带连包])[运邮]费|工资
                |月薪|面[值额])(?:我|差不多|大概|快|小|将近)? ?$""",
        recalled="""
            (?:之前|以前|上次|上回|原来|原先|去年|前年|上个月|当时|当初|旧的|那会|买的时候|别人|人家|同事|朋友买|店里
                |专柜|官方
                |话费|充值|一卡通|人民币|红包)
            (?:(?![,.;!?。想再换找搜坏丢碎烂]|这[次回]|现在|有没有|推荐|[来要买][个一]).)*$
            |(?:(?<!想)要价|[瓶罐个件盒次]就要?|得花|买的(?:时候|是|才)|都要|居然要?|竟然要?)$""",
        refusal="""
            (?:不要|不想要|不考虑|不看|不买|别给我?推荐?|别推荐?|别[找拿买要]|不接受|不是|买不起|用不着|不用)(?:那种
                |那些)?$""",
        request="想|要|找|搜|看看|推荐|有没有|来[个一]|买[个一]|求",
        tail=rf"""
            [ ]?{each}?(?:的?(?:价位|价格|预算)(?=[以之左]))?
            (?:(?P<max>[及或]?[以之][内下]|以里|往[下里]|范围内
                |(?<![0-9])内(?![衣裤存胆置搭饰径])|内(?={stop}|[的能就都吧有])
                |封顶|顶天了?|到顶|到头|打住
                |撑死了?|不到|为止
                |[是为就]?(?:我的)?(?:上限|极限)|不能再[多高贵]|能?(?:搞定|拿下)就[买行]|最多(?={stop}))
            |(?P<min>[及或]?以上|往上|朝上|开外|起步|打底|起(?={stop}|的))
            |(?P<about>左右|上下|附近|出头|的样子|这样|差不多|之间|区间)
            |(?P<enough>(?=的?(?:预算|价位|价格|档)|(?:应该|就|也|都)?(?:够|行|可以|能接受)|就?能?(?:搞定|拿下
                |买到))))""",
        measure=r"""
            [ ]?(?:[a-z%°+*×/"]|[0-9]|多?(?:[岁斤克米寸升瓦伏度码年月天页目色倍人平吨磅号粒枚颗抽层档次周帧]
            |公[斤分里]|[厘毫英千][米克升安寸瓦]|分钟|小时|[转分](?![接换期体])|安(?![静全装卓])|像素|流明))""",
        counted=f"多?(?:{classifier}|[位名口头辆部块枝朵首道种款类件串组节集字针孔目线股转分安])",
        pause=rf"""
            {each}|[点整]?(?:{stop}|[的就也都还能够给想帮我有要别不最以这那请啥哪在了再]|包邮|可以|应该|差不多|推荐|求
                |预算
            |[买来找配搞选挑送换]|一[定共])""",
        topic=r"""
            的?(?:加减|加法|减法|乘|口算|数[学字的]|算[术数]|分解|进位|退位|年[龄纪]|岁|身高|体重|分辨率|显示|屏幕
                |画质|话费|面[值额]
            |[代优][金惠]券|充值|纸币|硬币|人民币|红包|买的|入的|收的|入手的|淘的|买来|买了|买回
            |(?<=的)(?:[男女][人生性士]|人|妈妈|中年人?|老人)(?:穿|用|戴|$))""",
        rejection=rf"""
            的?话?[我就都也那可实在有点是]{{0,4}}
            (?:(?P<dear>太[贵亏](?!的)|贵了|买不起|嫌贵|接受不了|不划算|舍不得|超预算)|(?:不要|不考虑|不看|不买|算了
                |免谈|不行|别推荐?)了?{stop})""",
        owned="""
            的?(?![就也都吧啊呀那有,])[^,]{1,14}?,?.{0,8}?
            (?:[配罩贴套盖][个一条双张副对点根块]|[买来找要换加添][个一条双张副对根块]|[想得要该]配|[坏丢碎摔裂]了)""",
    )


@cache
def english() -> Wording:
    ones = "(?:one|two|three|four|five|six|seven|eight|nine)"
    tens = "(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    teens = "(?:ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen)"
    small = rf"(?:{tens}(?:[ -]{ones}\b)?|{teens}|{ones})(?:\b|(?=ish))"
    money = r"(?:dollars?|bucks?|quid|euros?|usd|gbp|eur)\b"
    # In "a red one fifty dollars" the numbers are two, unless a bound comes just before.
    bounded = "(?:(?<=under )|(?<=than )|(?<=about )|(?<=around )|(?<=below )|(?<= to )|(?<= is )|(?<=over ))"
    shorthand = rf"""(?:{bounded}|(?!\w+ (?!ninety.(?:nine|five)){small} (?:{money}|pounds)))
        (?:{ones}|{teens}|{tens}(?: {ones})?(?= ninety))[ -](?!{ones}\b){small}"""
    multiple = rf"(?:(?:{small}|a|(?:a )?couple(?: of)?)[ -])?"
    about = "about|around|roughly|approximately|approx\\.?|near|nearly|close to|circa|like|maybe|say"
    negation = r"(?:no|not|nothing|never|without|[a-z]+n'?t|cannot)"
    verbs = """(?:want|wanna|wish|like|to|be|go|going|gonna|spend|spending|pay|paying|cost|costs|costing|really|any
        |anything|much|do|it|me|show|that|that's|is|priced|afford|willing|looking|for|a penny|a cent)"""
    over = """over|above|(?:more|higher|greater|pricier|dearer|more expensive) than|exceed(?:s|ing)?|beyond|past
        |upwards of|north of"""
    under = "under|below|less than|lower than|cheaper than|south of"
    return _compile(
        reach=48,
        amount=rf"""
            (?=[0-9$£€¥acefhnost])(?:(?P<sign>[$£€¥] ?)|\b)
            (?P<number>{_FIGURE}(?:k\b| (?:grand|thousand|hundred)\b)?
                |(?:a )?(?P<note>fiver|tenner)\b
                |(?=(?:a )?(?:coup|hund|thou|gran)|on|t[wehw]|f[oi]|s[ie]|e[il]|ni)
                (?:(?:{multiple}thousand|(?:{small}|a|(?:a )?couple(?: of)?) grand)\b(?: (?:and )?{small}(?: hundred)?)?
                |{multiple}hundred(?:[ -](?:and )?{small}(?! hundred| {tens}))?
                |{shorthand}(?! hundred)|{small}))
            (?:[ -]?(?:(?P<money>{money}|[$£€](?![0-9]))|(?P<unit>pounds\b)))?""",
        joiner="(?: (?:to|or|through) | ?[-~] ?|(?P<paired> and ))",
        lead=rf"""
            \b(?:(?P<max>{negation} (?:{verbs} ){{0,5}}(?:{over})|{under}|up ?to|at (?:the )?(?:very )?most
                |max(?:imum)?|within|sub
                |(?:limit|ceiling|cap)|capped at|tops|as (?:high|much) as|(?:go|stretch) to|most i(?:'ll|'d| can| will
                | would| want to) [a-z]+)
            |(?P<min>{negation} (?:{verbs} ){{0,5}}(?:{under})|{over}|at least|min(?:imum)?|starting (?:at|from))
            |(?P<cap>only (?:have|got|spend|afford)(?: got)?)
            |(?P<about>{about}))
            (?:'s)?(?:[ ,:]+(?:{about}|is|of|the|budget|price|spend|would be)){{0,3}}[ :-]*$""",
        cue=rf"""
            \b(?:budget|price[ds]?|spend|spending|pay|paying|afford|costs?|costing)(?:'s)?
            (?:[ ,:]+(?:{about}|is|of|at|to|be|it|in|the|range|point|should|only|just|from|between|somewhere|for this
                |here
                |more than|over)){{0,4}}[ ,:]*$""",
        correction=r"\b(?:no|wait|actually|sorry|i mean|make (?:it|that)|rather|scratch that)[ ,.]+$",
        measured=r"""
            (?:\b(?:sizes?|sized|aged?|ages|weigh[a-z]*|holds?|holding|supports?|lifts?|carry|carries|capacity|load
                |rated|seats|sleeps|serves|fits?
                |spf|dpi|count|length|height|width|waist|temperatures?|temps?|score|rating|pack of|set of|number|model
                |version|series|lose|lost
                |air|pro|xs|iphone|ipad|galaxy|pixel|rtx|gtx|he's|she's|i'm|(?:he|she|who|i) (?:is|am)|who's|who are
                |turning
                |(?:for|of) (?:small |large |big )?(?:dogs|cats|pets|puppies|babies|people|adults|a dog|a cat|a baby))
            (?: (?:is|of|a|at|from|between|should|be|to|up|in))*+ ?|[0-9][:/x.-]|[#/])$""",
        person=r"""
            \b(?:kids?|child|children|boys?|girls?|toddlers?|babies|baby|teens?|sons?|daughters?|ones)(?: are
                | is)? $""",
        spent=r"""
            \b(?:(?<!budget )was|were|paid|spent|cost (?:me|us|him|her|them)|set (?:me|us) back
                |saved?|worth|retails? (?:for|at)
                |quoted(?: me)?
                |(?:last|old|previous|other|first) [a-z]+ cost|(?<!budget )already cost)
            (?: (?:only|like|just|nearly|almost|well|a good|already))? $""",
        recalled=r"""
            \b(?:(?:bought|(?<!'ve )(?<!have )got (?:it|them|my|a|an|the|this)|purchased|sold)\b(?:(?!need|want|now
                |look|find|show)[^,.;]){0,36} (?:for|at)
                |(?<!to )(?<!should )(?<!that )(?<!can )(?<!must )cost|charges?|charging|they want
                |(?<!in )the|my|his|her|our
                |this) $""",
        refusal=r"\b(?:not|don't want|avoid|skip|can't afford|can't do|can't spend)(?: anything| the| a| ones)? $",
        request=r"\b(?:want|need|find|show|looking|get|buy|any)\b",
        tail=r"""
            (?: (?:each|apiece|a pair|a piece|total))?,?[ -]?
            (?:(?P<max>(?:or|and|&) (?:less|under|below|lower|cheaper)(?! than| [0-9$£])|tops
                |(?:absolute )?max(?:imum)?(?! [0-9$£]| of)
                |at (?:the )?(?:very )?(?:most|max|maximum|outside)|at a (?:push|stretch)|(?:(?:is|as) (?:my
                |the) )?(?:absolute |upper |hard )?(?:limit|ceiling(?! (?:fan|light|hook|lamp))|cap|max)
                (?! [0-9$£]| of| is)
                |is (?:the most|all i|as high as)|and no more|no more(?! than))
            |(?P<min>(?:or|and|&) (?:more|over|above|up|higher)(?! than| to| [0-9$£])|minimum
                |at (?:the )?least(?= ?[,.]|$)|and upwards)
            |(?P<about>or so|or thereabouts|give or take|ish|range|mark|ballpark|more or less)
            |(?P<enough>budget|to spend|all in|all told|is (?:my budget|plenty)|for the (?:lot|pair)))\b""",
        measure=r"""
            (?:[%"°+*×/]|'(?!s)|(?!ish)[a-z]|[.:-]?[0-9]|[ -](?:x|by|in(?=$|[,.]| (?:[0-9]|long|wide|tall))
                |inch(?:es)?|f[eo]+t|ft|[cm]m|m|lbs?|pound|kg|kilos?|g|grams?|oz|ounces?
                |ml|lit[re]+s?|gallons?|quarts?|watts?|w|volts?|[gt]b|mah|years?|months?|weeks?|days?|hours?|minutes?
                |percent|degrees?|pack|pieces?|people)\b)""",
        counted=r"[ -](?:of|per|sheet|page|player|person|seat|count|thread|[a-z]+s)\b",
        pause=r"""
            \s*(?:$|[,.;!?)]|(?:and|but|or|so|for|please|pls|with|without|that|that's|which|if|in|on|to|i|i'm|it|it's
                |we|he|she|they|my|our|his|her|the|this|a|an
                |would|will|should|is|as|because|since|cause|though|from|no|not|nothing|what|what's|each|total|can
                |could|do|does|show|find|get|thanks|thank|ideally|preferably
                |maybe|um|uh|like|just|something|any|anything|including|shipped|delivered|ok|okay|yeah|too|now|then
                |actually|wait|sorry|really|either|at|you|there
                |black|white|red|blue|green|grey|gray|pink|navy|brown)\b)""",
        topic=r"""
            [ ](?:bills?|coins?|notes?|(?:[a-z]+ )?gift ?cards?|off|(?:dollar )?(?:store|tree|shave
                |general)|of|in weight|heavy
                |weight|capacity|overweight|old|a month ago|last (?:year|month|week|time))\b""",
        rejection=r"""
            [ ](?:is|was|seems|would be|'s)(?: just| way| a bit| far)* (?P<dear>too (?:much|expensive|pricey|steep|dear)
                |out\b|a no\b|crazy|ridiculous)""",
        owned=r"""
            (?<!s) (?!for|and|or|to|but|so|i\b|is|should|would|on|my)[a-z].{0,40}?\b(?:needs?|so i|and i (?:need|want)
                |broke|died)\b""",
    )
