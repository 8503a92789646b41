"""Rarer ways to write a date and time, rewritten into those that `stamps` reads."""

import re
from functools import lru_cache

# Before and after noon, without dots or blanks, in lower case.
_HALVES = {
    "AM": "vorm vm dop fm ap de öö πμ дп 上午 午前 오전 sa ص pg",
    "PM": "nachm nm odp em ip du ös μμ пп 下午 午後 오후 ch م ptg",
}
_HALF = {word: half for half, words in _HALVES.items() for word in words.split()}
_MONTHS = {
    "jan": "gen gennaio jän jänner",
    "mar": "mär märz mrz mrt maart",
    "may": "mag maggio mei",
    "jun": "giu giugno",
    "jul": "lug luglio",
    "oct": "okt oktober ott ottobre",
}
_MONTH = {word: month for month, words in _MONTHS.items() for word in words.split()}

_CLOCK = r"\d\d?[:.]\d\d(?:[:.]\d\d)?"
_WORD = r"[^\W\d]+(?:\. ?[^\W\d]+)?\.?"
_HALF_AFTER = re.compile(rf"(?P<date>.*?)(?P<clock>{_CLOCK}) ?(?P<half>{_WORD})")
_HALF_BEFORE = re.compile(rf"(?P<date>.*?)(?P<half>{_WORD}) ?(?P<clock>{_CLOCK})")
_LETTERS = re.compile(r"[^\W\d]+")
_REWRITES = [
    (re.compile(pattern), usual)
    for pattern, usual in {
        r"^(\d+[-/.]\d+[-/.]\d+)[-_ T](\d\d?)[-_.](\d\d?)[-_.](\d\d?)$": r"\1 \2:\3:\4",  # 2025-3-29-21-0-3
        r"^(\d+[-/.]\d+[-/.]\d+)[-_ T](\d\d?)[-_](\d\d?)$": r"\1 \2:\3",
        r"^(\d{4})[_ ](\d\d?)[_ ](\d\d?)[_ ](\d\d?)[_ ](\d\d?)[_ ](\d\d?)$": r"\1-\2-\3 \4:\5:\6",
        r"^(\d{4})(?:年|\. )(\d\d?)(?:月|\. )(\d\d?)[日.] ?": r"\1-\2-\3 ",
        r"^(\d\d?)\. (\d\d?)\. (\d{4})": r"\1.\2.\3",
        r"^(\d{1,4}) ?([-/]) (\d\d?) ?[-/] (\d{1,4})": r"\1\2\3\2\4",  # 2025 - 03 - 29
        r" Uhr$": "",
    }.items()
]
_LONGEST = 60


@lru_cache(maxsize=1024)
def usual_form(text: str) -> str:
    text = " ".join(text[:_LONGEST].split())
    for pattern, usual in _REWRITES:
        text = pattern.sub(usual, text)
    match = _HALF_AFTER.fullmatch(text) or _HALF_BEFORE.fullmatch(text)
    if match and (half := _HALF.get(re.sub(r"[. ]", "", match["half"]).lower())):
        text = f"{match['date']} {match['clock']} {half}"
    return _LETTERS.sub(lambda word: _MONTH.get(word[0].lower(), word[0]), text).strip()
