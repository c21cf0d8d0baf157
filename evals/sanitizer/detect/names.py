"""Names that the words around them announce: a title, a label, a relation or a question."""

from collections.abc import Iterator

import regex

from evals.sanitizer.detect.brands import names_a_thing
from evals.sanitizer.detect.gazetteer import is_given_name, is_known_name
from evals.sanitizer.detect.values import is_state
from evals.sanitizer.detect.words import (
    CALENDAR,
    FILLER,
    PARTICLES,
    TITLES,
    WORD,
    is_capitalised,
    is_ordinary,
    is_proper,
    listed,
)

_RELATIONS = (
    "wife|husband|partner|spouse|son|daughter|child|kid|baby|mother|father|mom|mum|dad|brother"
    "|sister|aunt|uncle|cousin|niece|nephew|grand(?:son|daughter|mother|father|ma|pa)|friend"
    "|boyfriend|girlfriend|fianc[eé]e?|roommate|flatmate|neighbou?r|colleague|coworker|boss"
    "|manager|landlord|landlady|tenant|carer|nurse|technician|driver|courier|agent|rep"
)
_ANNOUNCED = regex.compile(
    rf"\b(?:(?P<title>{'|'.join(sorted(TITLES))})(?:\.\ ?|\ )"
    rf"|(?:my|our|your|his|her|their)\ (?:\w{{2,9}}[\ -])?(?:{_RELATIONS}),?\ (?:is\ )?"
    r"|(?:call\ me|go\ by|goes\ by|attn:?|c/o|signed\ by|on\ behalf\ of)\ )",
    regex.IGNORECASE,
)
_UNSPACED = regex.compile(
    r"(?<![\p{Han}\p{Katakana}ー])(?!(?:お?客|皆|奥|旦那|患者|店員|神|王|沢山"
    r"|[父母兄姉妹弟娘嫁]|息子|子供|仕|模|同|多"
    r"|医者|疲|苦労|馳走)[さ様])(?P<it>\p{Han}{1,5}|[\p{Katakana}ー・]{2,14})(?=さん|様|(?:くん|ちゃん)(?![でだじと])|と申し)"
    r"|(?:名前は|氏名[:は]) ?(?P<it>[\p{Han}\p{Katakana}ー・]{2,12}(?: \p{Han}{1,3})?)"
    r"|(?:我叫|名字是|名字叫|姓名:) ?(?P<it>\p{Han}{2,3})"
    r"|(?P<it>\p{Han})(?=先生[,。好你您]|女士|小姐)"
    r"|(?:이름은|저는) (?P<it>\p{Hangul}{2,4}?)(?=입니다|이에요|예요|이고|라고)"
    r"|(?<!\p{Hangul})(?P<it>\p{Hangul}{3})(?= (?:고객)?님)"
)
# A run of letters in another script, inside a sentence in the Latin one.
_OTHER = r"[[\p{L}\p{M}]--[\p{Latin}\p{Inherited}\p{Common}]]"
_FOREIGN = regex.compile(
    rf"(?<![{_OTHER}ー][\ ・]?)[{_OTHER}ー]{{2,16}}+(?:[\ ・][{_OTHER}ー]{{1,16}}+){{0,3}}+"
    rf"(?![\ ・]?{_OTHER})",
    regex.V1,
)
_I_AM = regex.compile(r"(?<=我是)\p{Han}{2,3}(?![\p{Han}])")
# As in a file's name or a link.
_JOINED = regex.compile(r"(?<![A-Za-z])(?!(?i:santa|saint))([A-Za-z]{4,20}+)[_.]([A-Za-z]{3,20}+)")
_GAP = regex.compile(r"(?<=\b\w)\. ?| {1,2}|\+")
_CLOSED = regex.compile(r"(?i) *(?:[,.!;)&\"\n]|$|(?:and|here|speaking|from|but|i)\b)")
_CODE = regex.compile(r"[0-9_@(=]|\.[a-z]|:\s?\S")
_ALSO_NAMES = listed("will may april june august an do so he sun mar jan")


def find_announced(text: str) -> Iterator[tuple[int, int]]:
    for match in _ANNOUNCED.finditer(text):
        title = (match["title"] or "").lower()
        # Unlike "Mr", these are everyday words, and "ms" is a unit.
        sure = title in ("mr", "mrs", "dr", "prof") and text[match.end() - 2 :][:1] != "\n"
        is_verb = title in ("miss", "ms", "doctor", "sir", "rev", "madam") and (
            match[0].islower() or match[0].isupper() or "." in match[0]
        )
        if is_verb and title != "ms" and "." in match[0]:
            continue
        end = name_at(text, match.end(), promised=sure)
        if end and title and names_a_thing(text, end):
            continue
        if end and not (is_verb and is_ordinary(text[match.end() : end].split()[0])):
            yield match.end(), end
    for match in _JOINED.finditer(text, overlapped=True):
        parts = match[1], match[2]
        if is_given_name(parts[0]) and is_known_name(parts[1]) and not any(map(is_ordinary, parts)):
            yield match.span()
    if not text.isascii():
        yield from (match.span() for match in _I_AM.finditer(text) if is_known_name(match[0][0]))
        yield from (match.span("it") for match in _UNSPACED.finditer(text))
        is_english = any(len(word) > 1 and word in FILLER for word in text.lower().split())
        if is_english and sum(map(str.isascii, text)) * 2 > len(text):
            yield from (match.span() for match in _FOREIGN.finditer(text))


def name_at(text: str, start: int, *, promised: bool) -> int | None:
    """Where the name that starts here ends. A promised name may consist of everyday words."""
    end, position, loose = None, start, 0
    for count in range(6):
        if not (match := WORD.match(text, position)) or _is_in_code(text, match.end()):
            break
        word, lower = match[0], match[0].lower()
        gap = _GAP.match(text, match.end())
        following = WORD.match(text, gap.end()) if gap else None
        closes = bool(_CLOSED.match(text, match.end()))
        if lower in _ALSO_NAMES:
            fits = (promised or count > 0) and (is_capitalised(word) or lower in ("will", "may"))
            fits &= closes or bool(following and _is_name_word(following[0]))
        elif lower in PARTICLES or len(word) == 1:
            if following and _is_name_word(following[0]) and (count or lower not in ("i", "a")):
                position = following.start()
                continue
            fits = count > 0 and closes and lower not in FILLER
        elif lower in FILLER or lower in CALENDAR or lower in TITLES:
            fits = False
        elif is_capitalised(word) and count == 0 and promised:
            fits = is_proper(word) or not is_ordinary(word) or not is_state(word)
        elif is_capitalised(word):
            fits = True
        elif not is_ordinary(word):
            # In lower case it may be a misspelt verb, or the next word of another language.
            is_odd = lower.endswith(("ed", "ing")) and not promised
            is_odd |= word.islower() and count > 1 and is_capitalised(text[start:position])
            fits = is_known_name(word) or not is_odd
        elif promised and is_known_name(word) and is_proper(word) and match.end() == len(text):
            fits = not (count and is_capitalised(text[start:position]))
        elif is_proper(word):
            fits = not is_state(word) and (closes or promised or not count)
            fits &= not (count and is_capitalised(text[start:position]))
        else:
            # An everyday word counts only as the last of a name that is written without capitals.
            loose += 1
            fits = promised and count < 2 and closes and not is_state(word)
            fits &= not (count and is_capitalised(text[start:position]))
        if not fits:
            break
        end = match.end()
        if not following or loose:
            break
        position = following.start()
    return end


def _is_name_word(word: str) -> bool:
    if word.lower() in PARTICLES:
        return True
    return word.lower() not in FILLER and (
        is_capitalised(word) or not is_ordinary(word) or is_proper(word)
    )


def _is_in_code(text: str, end: int) -> bool:
    return bool(_CODE.match(text, end))
