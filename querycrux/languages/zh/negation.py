"""The words that can rule something out."""

import re

NEGATION = re.compile(r"[不别非除无没免勿拒外甭莫零0]|去掉|避|讨厌|算了|\bno|(?:^|[^A-Za-z0-9])-\w", re.IGNORECASE)
# With one of these, a query is said by someone, who has endless other ways to turn a thing down.
SPEAKER = re.compile("[我你他她的了吧啊呢吗太,]")
