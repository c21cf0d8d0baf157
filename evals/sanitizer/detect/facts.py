"""Dates, times, amounts and measures: the numbers that a judge needs, and that name nobody."""

import regex

HIDDEN = "\ue000"  # Stands in for each character that a pattern must not see.

MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])\.?"
)
_DAY = r"(?:3[01]|[12][0-9]|0?[1-9])(?:st|nd|rd|th)?(?![0-9])"
_YEAR = r"(?:19|20)[0-9]{2}"
_CLOCK = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]{1,9})?)?(?:z|[+-][0-9]{2}:?[0-9]{2})?"
DATE = (
    rf"(?<![0-9]|[0-9][./-])(?:{_YEAR}(?P<gap>[./-]){_DAY}(?P=gap){_DAY}(?:t{_CLOCK})?"
    rf"|{_DAY}(?P<gap>[./-]){_DAY}(?P=gap)(?:{_YEAR}|[0-9]{{2}})(?![./-][0-9])"
    rf"|{_DAY}[ -]?(?:of )?{MONTH}(?:,?[ -]?'?(?:{_YEAR}|[0-9]{{2}}(?![:0-9])))?"
    rf"|\b{MONTH} ?(?:the )?{_DAY}(?:(?:,? |,)(?:of )?(?:{_YEAR}|'[0-9]{{2}}))?"
    rf"|\b{MONTH},? (?:of )?{_YEAR}"
    rf"|{_YEAR}[年년] ?{_DAY}[月월] ?{_DAY}[日일])(?![0-9])"
)
_AMOUNT = r"[0-9]{1,12}(?:[,.][0-9]{2,3}|\ [0-9]{3}(?![0-9-])){0,4}(?:\.[0-9]{1,9})?"
_MONEY = "usd|eur|gbp|jpy|inr|cad|aud|chf|sek|nok|dkk|pln|brl|mxn|cny|krw|idr|vnd|rs"
_UNITS = (
    r"dollars?|bucks|euros?|pounds?|yen|won|rupees?|pesos?|kr|cents?|points?|miles?|credits"
    r"|percent|seconds?|secs?|minutes?|mins?|hours?|hrs?|days?|weeks?|months?|years?|nights?|ms"
    r"|[kmgt]b|bytes|[kmg]?hz|mbps|mah|kwh|kg|mg|ml|lbs?|oz|km|[cm]m|ft|feet|met(?:er|re)s|sq"
    r"|px|rpm|watts|units|items|pieces|people|users|rows|records|times|tokens|steps|[ap]\.?m"
)
_FACT = regex.compile(
    rf"{DATE}|(?<![0-9a-z:]){_CLOCK}(?![0-9:])"
    rf"|(?:\p{{Sc}}|\b(?:{_MONEY})\.?) ?{_AMOUNT}(?![0-9])"
    rf"|(?<![\w.,-]|[0-9] )(?:[0-9]{{1,6}}[-–])?{_AMOUNT} ?"
    rf"(?:[%円元원]|\p{{Sc}}(?![0-9])|(?:{_MONEY}|{_UNITS})(?![\w@'-]))"
    rf"|(?<![\w.,+-]|[0-9)] )(?:[0-9]{{1,3}}(?:,[0-9]{{3}}){{1,5}}(?:\.[0-9]{{1,9}})?"
    rf"|[0-9]{{1,3}}(?:[ .][0-9]{{3}})?(?:[ .]000){{1,3}}|[0-9]{{1,9}}\.[0-9]{{1,2}}"
    rf"|[0-9]{{1,3}}\.[0-9]{{1,18}}|{_YEAR}(?: ?[-–/] ?{_YEAR}|(?: {_YEAR}){{1,20}})"
    r"|[012][0-9][03]0 ?[-–] ?[012][0-9][03]0"
    rf"|[1-9][0-9]{{0,3}}00 ?[-–] ?[1-9][0-9]{{0,3}}00)(?![\w@]|[ .,-][0-9]{{2}}|\.[0-9])",
    regex.IGNORECASE,
)


def hide(match: regex.Match[str]) -> str:
    return HIDDEN * len(match[0])


def without_facts(text: str) -> str:
    return _FACT.sub(hide, text)
