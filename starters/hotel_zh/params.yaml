# Laid over blank_zh's params.yaml.
train_crf:
  patterns:
    digits: '(?:[0-9零幺一二三四五六七八九][ -]?){6,}[0-9零幺一二三四五六七八九xX]'
    mobile: '(?<![0-9零幺一二三四五六七八九])[1幺一](?:[ ,-]?[0-9零幺一二三四五六七八九]){10}(?![0-9零幺一二三四五六七八九])'
    day: '(?:[0-9一二三四五六七八九十]{1,3}月)?[0-9一二三四五六七八九十]{1,3}[号日]|(?:周|星期|礼拜)[一二三四五六日天末]|[今明后][天晚早]'
    hour: '[0-9一二两三四五六七八九十]{1,3}(?:点半?|:[0-9]{2})'
    length: '[0-9一二两三四五六七八九十半]{1,3}个?(?:晚上?|天|夜|宿|星期|礼拜|小时)'
    rooms: '[0-9一二两三四五六七八九十]{1,3}[间套]'
    people: '[0-9一二两三四五六七八九十百]{1,4}(?:个人?|[位名口人大小])|[俩仨]'
    card: '(?<![0-9])(?:[02-9][0-9]{6,}|[0-9]{12,})[xX]?'
    arriving: '[^,。]{1,12}(?=入住|到|来|抵|进|住|开始)'
    leaving: '[^,。]{1,12}(?=退|离|走|回|返|散|撤|出发|结束)'
    until: '(?:[住待呆续留延][到至]|退房|离店)[^,。]{1,12}'
    later: '(?<=[号日])[^号日]{1,30}[号日]|(?<=周[一二三四五六日]).{0,30}?周[一二三四五六日]'
  context: {dropout: 0.4, hidden_words: 0.15, hidden_features: 0.2}
package:
  threshold: 0.35
  values:
    room_count: count
    client_count: count
    how_long: nights
    client_phone: digits
    card_number: digits
    order_time: date
    leave_time: end_date
