"""Money and measures as Chinese writes them."""

from querycrux.languages.units import SYMBOLS, Unit, units_from

CURRENCIES = frozenset([
    "块钱", "快钱", "块大洋", "元钱", "元人民币", "块人民币", "人民币", "rmb", "cny", "美元", "美金", "美刀",
    "usd", "大洋", "欧元", "英镑", "日元", "港币", "港元", "台币", "毛钱", "角钱", "¥", "$",
])  # fmt: skip
COINS: dict[str, float] = {
    **dict.fromkeys([*CURRENCIES, "元", "圆", "块", "刀", "蚊"], 1),
    **dict.fromkeys(["毛", "毛钱", "角钱"], 0.1),
    "w": 10_000,
}
UNITS = {
    **SYMBOLS,
    **units_from({
        "millimeter": "毫米", "centimeter": "厘米,公分", "meter": "米", "kilometer": "公里,千米", "inch": "寸,英寸,吋",
        "foot": "英尺", "meter ** 2": "平,平米,平方,平方米", "milliliter": "毫升", "liter": "升,公升", "gallon": "加仑",
        "milligram": "毫克", "gram": "克", "kilogram": "公斤,千克", "metric_ton": "吨", "pound": "磅", "ounce": "盎司",
        "terabyte": "t", "watt": "瓦", "kilowatt": "千瓦", "horsepower": "匹,马力", "volt": "伏", "ampere": "安,安培",
        "milliampere_hour": "毫安,毫安时", "ampere_hour": "安时", "hertz": "赫兹", "pascal": "帕", "lumen": "流明",
        "hour": "小时,个小时", "decibel": "分贝", "revolutions_per_minute": "转",
    }),
    "斤": Unit("kilogram", 0.5),
}  # fmt: skip
