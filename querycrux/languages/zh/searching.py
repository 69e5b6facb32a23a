"""The Chinese words that shape a search, and name nothing that is for sale."""

import re

# One of these phrases shows that a query is a request in sentences, and not a list of keywords.
REQUEST = re.compile(r"[我想请帮]要?[想要找给买问我帮推需]|有没有|需要|推荐|求购|麻烦|能不能|哪里有|[吗？。]")
_PHRASES = """
    我想要 我想 我要 我们 我家 想要 需要 希望 打算 准备 请问 麻烦 帮我 帮忙 给我 你们 你好 您好 谢谢 求推荐
    推荐 求购 购买 入手 寻找 找找 找到 看看 查一下 一下 有没有 能不能 可不可以 是不是 哪里有 什么 怎么 可以
    能够 要求 必须 最好 就行 就好 即可 不要 那种 这种 那个 这个 一款 一个 一种 一些 一点 有点 比较 非常 特别
    而且 并且 或者 还是 还要 还有 但是 因为 所以 如果 然后 另外 同时 最近 现在 平时 适合 用于 用来 使用 具有
    具备 带有 采用 支持 方便 价格 价位 售价 预算 控制在 大概 大约 左右 以内 之间 上下 差不多 品牌 牌子 颜色
    材质 款式 功能 设计 产品 东西 合适
    至少 以上 以下 不超过 不低于 除了
"""
# In a request these are filler. Among keywords they may be part of a name: 美的, 的确良.
FILLER = re.compile(
    "|".join(sorted(_PHRASES.split(), key=len, reverse=True))
    + "|[一][只支条件台双套把张盒瓶包]|[我你请想买找要的了吗呢吧啊呀哦是在有给和或也都就还能那这很]"
)
LINK = "的"  # by itself it is never searched for
DENIALS = ("无{}", "不含{}", "非{}", "免{}")
DENIED_BEFORE = r"[无非免防零]|不含"
