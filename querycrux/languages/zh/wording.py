"""Amounts, their bounds and sort orders in Chinese."""

from querycrux.languages.figures import FRACTION
from querycrux.languages.wording import Wording, any_of, pattern
from querycrux.languages.zh.numerals import NUMERALS, SCALES, read_part, read_range
from querycrux.languages.zh.units import COINS, CURRENCIES, UNITS

_CLASSIFIER = "[个只件条双套台张本支瓶盒包袋箱罐份斤米对把根片顶副卷桶]"
_STOP = r"(?:$|[^\w]|[吧啊呀哈呢嘛啦哦喔吗])"
_WORD = rf"{any_of({*COINS, *UNITS})}(?!(?<=[a-z])(?!x[0-9])[a-z])"
_SCALE = "(?:[百千万](?![克米瓦])|k(?![a-z])|w(?=[0-9](?![0-9a-z])|[元块多]))"
_FIGURE = rf"""
    [0-9]++(?:,[0-9]{{3}}(?![0-9]))*+(?:\.[0-9]++)*+
    (?:{_SCALE}(?:[0-9]{{3,4}}(?![0-9])|[0-9](?![0-9])[千百]?|[二三四五六七八九][千百]?)?)?"""
# In 两百一条 and 三百一定 the last 一 starts the next word, and in 五千克 the 千 belongs to the unit.
_SPELLED = f"""
    [{NUMERALS}](?:(?!一(?:(?!米){_CLASSIFIER}|[定共般起样])|(?<=[一二两三四五六七八九十])千[克瓦])点?[{NUMERALS}])*+"""
_DIGIT = "[一二两三四五六七八九]"
_ABOUT = "大概|大约|大致|差不多|约莫|约|接近|将近|估计"
_NEGATION = "(?:不|别|勿|没法|甭)(?:要|能|可以|可|得|想|希望|准|许|会|用|应该?|太|给我|打算|愿意){0,4}(?:花|买|价格)?"
_EQUAL = "(?:或者?)?(?:等于)?"
_OVER = f"超过|超出|高于{_EQUAL}|高过|大于{_EQUAL}|多于|多过|贵于|贵过|重于|长于|宽于|超"
_UNDER = f"低于{_EQUAL}|少于|小于{_EQUAL}|低过|少过|轻于|短于"
_PRICE = "(?:价格|价钱|价位|售价|单价)"
_RATING = "(?:评分|评价|好评率?|口碑|星级|打分)"
_SALES = "(?:销量|销售量|月销量?|成交量|人气|热度)"
_DOWN, _UP = "(?:[从由]?[高贵多大][到至往](?:[低少小]|便宜)|降序|倒序)", "(?:[从由]?(?:低|便宜)[到至往][高贵]|升序)"
_ORDER = "(?:来?排(?:序|列|名|一下)?)"

WORDING = Wording(
    hint=pattern(f"[0-9十百千万一二两三四五六七八九半](?:(?<=[0-9十百千万])| *{_WORD})"),
    needless_spaces=pattern(f"(?<![0-9a-z{NUMERALS}]) +| +(?![0-9a-z{NUMERALS}])|(?<= ) +| +(?=[百千万])"),
    reach=14,
    is_spaced=False,
    amount=pattern(rf"""
        (?=[0-9¥$£€rcu好几数半{NUMERALS}])(?P<sign>[¥$£€]|(?:rmb|cny|usd) ?)?
        (?P<number>(?:{FRACTION}|{_FIGURE}
            |(?:好?几|数)(?:[十百千]万?|万)
            |(?:百八?十|千八百|万八千)(?=[来块的])
            |半(?={_WORD})
            |(?={_DIGIT}(?:[{NUMERALS}点到至~-]|{_WORD})|[零十百千万]){_SPELLED})
            (?:(?:[多几余](?![少功用色])|[来把](?=[千万]|{_WORD}))(?:[千万](?![克米瓦])|k(?![a-z]))?)?)
        (?P<plus>\+(?![0-9]))?
        (?: ?(?P<word>{_WORD})
            (?P<part>(?<=[块元米])(?:[0-9]{{1,2}}|[零一二三四五六七八九]{{1,2}})(?:毛钱?|(?=[的以左]|包邮|{_STOP}))
            |(?<=米)(?:[0-9]{{1,2}}|[二三四五六七八九]{{1,2}})(?![0-9a-z.十百千万层人门]|{_CLASSIFIER}|{_WORD})
            |(?<=[块元米斤升寸匹吨])半(?=[的以左装]|{_STOP}))?)?"""),
    read=read_range,
    read_part=read_part,
    scales=SCALES,
    currencies=CURRENCIES,
    coins=COINS,
    units=UNITS,
    joiner=pattern("到|至|[-~]{1,2}|(?P<paired>[和跟与])"),
    between=("介于", "之间"),
    lead=pattern(rf"""
        (?:(?P<max>{_NEGATION}(?:{_OVER}|过|上)|{_UNDER}|不到|不满|不足|最多|至多|顶多|最高|最贵|最大|最长|最重|上限|封顶|顶天
            |撑死|<=?|≤|under|below)
        |(?P<min>{_NEGATION}(?:{_UNDER})|{_OVER}|至少|最少|最低|最小|起码|下限|>=?|≥)
        |(?P<cap>控制在?|限制在|卡在|压在|只有|只剩|只给了?|只能[花出给]|只想花)
        |(?P<about>{_ABOUT}))
        (?:{_ABOUT}|[也就是在为到要花个出给了能只得: ]|预算|价[格位钱]|接受|可以){{0,4}}$"""),
    tail=pattern(rf"""
        (?:[一每/]{_CLASSIFIER})?(?:的?(?:价位|价格|预算)(?=[以之左]))?
        (?:(?P<max>(?:及|或者?)?[以之][内下]|或者?更[低少小]|以里|往[下里]|范围内|内|封顶|顶天了?|到顶|到头|打住|撑死了?|不到|为止
            |[是为就]?(?:我的)?(?:上限|极限)|不能再[多高贵]|能?(?:搞定|拿下)就[买行]|最多(?={_STOP}))
        |(?P<min>(?:及|或者?)?[以之]上|或者?更[高多大]|往上|朝上|开外|起步|打底|起)
        |(?P<about>左右|上下|附近|出头|的样子|这样|差不多|之间|区间))"""),
    refusal=pattern("""
        (?:不要|不想要|不考虑|不看|不买|别给我?推荐?|别推荐?|别[找拿买要]|不接受|不是|买不起|用不着|不用|排除)(?:那种|那些)?$"""),
    rejection=pattern(rf"""
        (?P<those>的)?话?[我就都也那可实在有点是]{{0,4}}
        (?:(?P<dear>太[贵亏](?!的)|贵了|买不起|嫌贵|接受不了|不划算|舍不得|超预算)
        |(?:不要|不考虑|不看|不买|算了|免谈|不行|别推荐?)了?{_STOP})"""),
    correction=pattern("""
        (?:不对|不不|[啊哦呃]不|错了|算了|改成|改到|还是|或者说|我是说|[加提降]到|放宽到)[,. 啊是就那吧还]{0,4}$"""),
    conjunction=pattern("[, ]{0,2}(?:但是?|并?且|也)?"),
    sort_hint=pattern("[最序排先榜越冠]|第一|上[架市]|[低高贵宜新多大][到至往]"),
    sort=pattern(rf"""
        (?:按照?|根据)?
        (?:(?P<cheapest>{_PRICE}?最(?:便宜|实惠|省钱|低廉|廉价|平价)|{_PRICE}最低|最低价(?!格?[是在为要]?[0-9{NUMERALS}])格?
            |(?:{_PRICE}{_UP}|[从由]便宜[到至往]贵){_ORDER}?|(?:低价|便宜的?)(?:优先|排前面)|越便宜越好|{_PRICE}{_ORDER})
        |(?P<dearest>{_PRICE}?最(?:昂贵|贵(?![重不别也就0-9{NUMERALS}]))|{_PRICE}最高|(?:{_PRICE}{_DOWN}|[从由]贵[到至往]便宜){_ORDER}?
            |(?:高价|贵的)(?:优先|排前面))
        |(?P<best_selling>{_SALES}(?:最[高好多大旺]|第一|排行榜?|冠军|(?:高的?)?优先|{_DOWN}{_ORDER}?|{_ORDER})
            |最高销量|[卖销]得?的?最[好多火快]|买的人最多|最多人买|最(?:畅销|热销|热卖|热门|好卖|火爆?|受欢迎|有人气)|[热畅]销(?:榜|排行榜?))
        |(?P<best_rated>{_RATING}(?:最[高好多佳棒]|第一|排行榜?|(?:[高好]的?)?优先|{_DOWN}{_ORDER}?|{_ORDER})
            |最高{_RATING}|最受好评|最多好评)
        |(?P<newest>最新(?!鲜)(?:款|上架|上市|发布|出|到货|型号|一代)?|最近(?:上架|上市|上新|新出)|[刚新]上[架市]|新[品款]优先
            |(?:上架|上市|上新|发布)时间(?:最近|最新|{_ORDER})|[从由]新[到至往]旧))"""),
    unwanted=pattern(
        "(?:不|别|没必要|无需|未必|除了|排除)(?:要|用|是|必|需要?|一定|非得|非要|想要?|求|追求|考虑|买|给我|推荐|拿|那种|那个){0,4}$"
    ),
)
