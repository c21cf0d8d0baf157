"""Values that show what they are by their spelling: emails, keys, hosts and identifiers.

Each pattern starts only where a token does, or has a bounded length, so all take linear time.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

import regex

from evals.sanitizer.detect.words import FILLER, is_ordinary, is_proper
from evals.sanitizer.phrases import UNSPACED
from evals.sanitizer.placeholders import Kind
from evals.sanitizer.spans import CERTAIN, DOUBTFUL, LIKELY, SHAPED, Span

DIGIT_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_SPOKEN_DIGIT = rf"(?:(?:double|triple)\ )?(?:{'|'.join(DIGIT_WORDS)}|oh|o|nought)\b"
SPOKEN = rf"\b{_SPOKEN_DIGIT}(?:[\ ,-]{{1,3}}{_SPOKEN_DIGIT}){{2,40}}"
UUID = r"(?<![0-9a-f])[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"

_W = rf"[\w--[{UNSPACED}]]"
_DOMAIN = rf"(?:[{_W}-]{{1,63}}+\.){{1,8}}[{_W}--[0-9_]]{{2,24}}"
_PROVIDER = "gmail|googlemail|yahoo|hotmail|outlook|icloud|aol|proton|protonmail|gmx|yandex"
_AT = r"(?:\ ?[(\[{<]\ ?at\ ?[)\]}>]\ ?|\ ?@\ |\ @(?=[\w.-]{1,63}\.(?:com|org|net)\b))"
_DOT = r"(?:\ ?[(\[{<]\ ?dot\ ?[)\]}>]\ ?|\ (?:dot|period|punto|punkt)\ )"
_JOIN = rf"(?:{_DOT}|\ (?:underscore|dash|hyphen|plus)\ |\ (?=[0-9])|[.+-])"
_PART = rf"{_W}{{1,40}}+"
_SAID_DOMAIN = rf"(?:{_PART}[.-]){{0,3}}{_PART}(?:{_DOT}{_PART}){{1,4}}"

# Each shape is tried only on a text whose lower case holds its clue. Group `it` narrows a
# match to the value.
_SHAPES = [
    (
        Kind.EMAIL,
        CERTAIN,
        "@",
        rf"(?<!{_W}){_W}[{_W}.+'%-]{{0,127}}+@(?:{_DOMAIN}|(?:{_PROVIDER})\b(?:[,\ ]com\b)?)",
    ),
    (
        Kind.EMAIL,
        CERTAIN,
        rf"@\ |\ @|\bat\ ?[)\]}}>]|\bdot\b|punto|punkt|{_PROVIDER}|\ at\ \S{{1,63}}\.\w",
        rf"(?<!{_W})(?P<local>{_PART}(?:{_JOIN}{_PART}){{0,5}})"
        rf"(?:(?:{_AT}|@)(?:{_SAID_DOMAIN}|{_DOMAIN})"
        rf"|\ (?:at|arroba)\ (?:{_SAID_DOMAIN}|(?:{_PROVIDER})(?:\.[a-z]{{2,3}}){{0,2}}\b)"
        rf"|(?<=[a-z][._][a-z]{{1,40}}|[a-z][0-9]{{1,6}}|(?:mail\ is\ |mail:\ )[a-z]{{1,40}})"
        rf"\ at\ {_DOMAIN})",
    ),
    (
        Kind.SECRET,
        CERTAIN,
        "-----",
        r"-----BEGIN[A-Z\ ]{0,30}PRIVATE\ KEY[A-Z\ ]{0,10}-----"
        r"(?:\s*+(?:(?:Proc-Type|DEK-Info|Version):[^\n]*+|[\w+/=]{16,}+"
        r"|[\w+/=.]++(?=\s*+-----)))*+"
        r"(?:\s*+-----END[A-Z\ ]{0,50}-----)?",
    ),
    (
        Kind.SECRET,
        CERTAIN,
        r"[\w.$/-]{14}",
        r"(?-i)(?<![A-Za-z0-9])(?:eyJ[\w-]{8,}+(?:\.[\w-]++){0,4}|(?:AKIA|ASIA)[A-Z0-9]{12,}+"
        r"|(?:[spr]k[_-](?:live|test|proj|ant)|gh[pousr]|github_pat|glpat|xox[a-z]|xapp|whsec"
        r"|shpat)[_-][\w-]{8,}+|(?:sk|hf|npm|pypi|gsk|key)[_-](?=[\w-]{0,40}[0-9A-Z])[\w-]{14,}+"
        r"|AIza[\w-]{20,}+|(?:SG|ya29)\.[\w.-]{20,}+|\$(?:2[aby]|argon2id?)\$[\w$./+=,]{20,}+)"
        r"|(?:hooks\.slack\.com/services|/api/webhooks)/(?P<it>[\w/-]{10,}+)",
    ),
    (
        Kind.SECRET,
        CERTAIN,
        "bearer|basic|token",
        r"\b(?:bearer\ (?=[\w.~+/-]{0,40}[0-9_])|authorization\W{1,4}(?:bearer|basic|token)\ )"
        r"(?P<it>[\w~+/=-]{6,}+(?:\.[\w~+/=-]++)*+)",
    ),
    (Kind.USERNAME, CERTAIN, "://", r"://(?P<it>[^\s:/@]{1,64}+)(?::\S{0,128})?@"),
    (Kind.SECRET, CERTAIN, "://", r"://[^\s:/@]{0,64}+:(?![0-9]{1,5}/)(?P<it>\S{1,128})@"),
    (Kind.HOST, CERTAIN, "://", r"://[^\s:/@]{0,64}+:\S{1,128}@(?P<it>[\w.-]{1,253}+)"),
    (Kind.SECRET, CERTAIN, r"-u", r"\ (?:-u|--user)\ ['\"]?(?P<it>[\w.@-]{1,64}+:[^\s'\"]++)"),
    (
        Kind.USERNAME,
        SHAPED,
        r"[/\\@]",
        r"(?:[/\\](?:home|users?|u|profiles?)[/\\]{1,2}|t\.me/"
        r"|(?:linkedin\.com/in|\b(?:facebook|instagram|twitter|x)\.com|paypal\.me)/)"
        r"(?!(?:me|login|sign_?in|settings|new|edit|shared|public)\b)(?P<it>\w[\w.-]{1,60}(?<!\.))"
        r"|(?<![^\s(:,]|^\ {0,8}(?=@[\w.]{1,60}+[(\n]))@[a-z][\w.]{2,40}+(?<!\.)(?![(/])"
        r"|(?<![^\s(:,])@[a-z]\w{2,40}+(?=\.(?!\w))",
    ),
    (
        Kind.HOST,
        SHAPED,
        r"\w[.-]\w",
        r"(?<![\w.-])(?:(?:[a-z0-9-]{1,63}+\.){1,8}(?:(?:internal|intranet|intra|corp|lan|svc"
        r"|localdomain|home\.arpa|(?:rds|elb|cache|compute(?:-1)?)\.amazonaws|database\.windows)"
        r"(?:\.[a-z0-9-]{1,63}+){0,4}+|(?<=[0-9.-][a-z]{0,63}\.)local)"
        r"|(?:intranet|internal)(?:\.[a-z0-9-]{1,63}+){2,4}+"
        r"|(?=[a-z-]{0,40}[0-9])(?:[a-z0-9]{1,20}+-){0,4}(?:prod|prd|staging|stg|srv|db|k8s)"
        r"[0-9]{0,3}(?:-[a-z0-9]{1,20}+){1,5}+(?:\.[a-z0-9-]{1,63}+){0,5}+)(?![\w(-]|\.\w)",
    ),
    (Kind.USERNAME, SHAPED, "@", r"(?<![\w.-])[\w.-]{2,64}+(?=@(?:[0-9]{1,3}\.){3}[0-9])"),
    (Kind.ID, LIKELY, "-", UUID),
    (Kind.PERSON, LIKELY, r"-\w-", r"(?<![\w-])[a-z](?:-[a-z]){3,30}(?![\w-])"),
    (Kind.PHONE, LIKELY, rf"{_SPOKEN_DIGIT}[\ ,-]{{1,3}}{_SPOKEN_DIGIT}", rf"(?=.{{22}}){SPOKEN}"),
    (
        Kind.ADDRESS,
        SHAPED,
        r"\.[0-9]{4}",
        r"(?<![\w.])-?[0-9]{1,2}\.[0-9]{4,15},\ ?-?[0-9]{1,3}\.[0-9]{4,15}",
    ),
]
_FLAGS = regex.IGNORECASE | regex.V1
_COMPILED = [
    (kind, score, re.compile(clue), regex.compile(shape, _FLAGS))
    for kind, score, clue, shape in _SHAPES
]
_ANY_CLUE = re.compile(
    rf"[@/\\_0-9-]|\w\.\w|\w{{14}}|\b(?:at|dot|arroba|authorization|{'|'.join(DIGIT_WORDS)})\b"
)

_TOKEN = regex.compile(r"#?[A-Za-z0-9]++(?:[_-]++[A-Za-z0-9]++)*+")
_GROUPS = regex.compile(
    r"(?<![0-9A-Za-z]|[0-9][.,:/-])[0-9]{1,8}+(?:[ .–/-][0-9]{1,8}+){1,18}+(?![0-9A-Za-z]|-[A-Z]\b)"
)
_BASE64 = regex.compile(r"(?<![A-Za-z0-9+/.])[A-Za-z0-9][A-Za-z0-9+/]{31,}+={0,2}")
_SWITCH = regex.compile(r"[0-9](?=[A-Za-z])|[A-Za-z](?=[0-9])")
_ORDER = regex.compile(r"(?i)#[a-z]{0,3}[0-9]{4}|(?:ord|order|inv|rma|tkt|inc|po)[_#-]?[0-9]{4}")
_SERIAL = regex.compile(r"[0-9]{6}|[a-z]_[0-9]{4}|^[A-Z]{1,5}-[0-9]{5}|[0-9]{4}-[A-Z0-9]{4}-")
_PUBLIC = regex.compile(
    r"(?i)(?:cve|iso|iec|rfc|kb|ora|err|error|sku)[_-]?[0-9-]+|0x[0-9a-f]{1,8}|#[0-9a-f]{6}"
    r"|[a-z][a-z0-9_-]{2,40}[_-]20[0-9]{2}(?:[01][0-9][0-3][0-9])?|[1-9][0-9]{0,2}0{3,}"
)
_TAGGED = regex.compile(r"\b([A-Za-z]{3,32}+)#[0-9]{4}\b")
_HANDLE = regex.compile(r"([a-z]{5,20})_?[0-9]{1,5}")


def find_shapes(text: str) -> Iterator[Span]:
    lower = text.lower()
    if not _ANY_CLUE.search(lower):
        return
    for kind, score, clue, shape in _COMPILED:
        if clue.search(lower):
            for match in shape.finditer(text):
                groups = match.groupdict()
                is_keyword = (
                    match[0].startswith("@")
                    and is_ordinary(match[0][1:])
                    and not is_proper(match[0][1:])
                )
                if not is_keyword and (groups.get("local") or "").lower() not in FILLER:
                    yield Span(*match.span("it" if groups.get("it") else 0), kind, score)


def find_identifiers(plain: str) -> Iterator[Span]:
    """Numbers and codes too long to be anything but someone's, in a text without its facts."""
    for match in _TOKEN.finditer(plain):
        token = match[0]
        if token.isalpha() or (_PUBLIC.fullmatch(token) and not token[1:].isdigit()):
            continue
        if _ORDER.match(token):
            yield Span(*match.span(), Kind.ORDER, LIKELY)
        elif _PUBLIC.fullmatch(token):
            continue
        elif _SERIAL.search(token) or any(map(_is_random, re.split("[_-]", token))):
            yield Span(*match.span(), Kind.ID, LIKELY)
        elif (handle := _HANDLE.fullmatch(token)) and not is_ordinary(handle[1]):
            yield Span(*match.span(), Kind.USERNAME, LIKELY)
        elif sum(map(str.isdigit, token)) > 3:
            yield Span(*match.span(), Kind.ID, DOUBTFUL)
    for match in _TAGGED.finditer(plain):
        if not is_ordinary(match[1]):
            yield Span(*match.span(), Kind.USERNAME, LIKELY)
    for match in _GROUPS.finditer(plain):
        groups = re.findall("[0-9]+", match[0])
        is_version = "." in match[0] and min(map(len, groups)) == 1
        steps = {int(b) - int(a) for a, b in pairwise(groups)}
        is_counting = len(groups) > 2 and steps in ({1}, {2}, {5}, {10})
        if sum(map(len, groups)) > 6 and not is_version and not is_counting:
            yield Span(*match.span(), Kind.PHONE, LIKELY)
    for match in _BASE64.finditer(plain):
        is_path = any(len(part) > 4 and is_ordinary(part) for part in match[0].split("/"))
        if _is_random(match[0]) and not match[0].islower() and not is_path:
            yield Span(*match.span(), Kind.SECRET, LIKELY)


def _is_random(part: str) -> bool:
    return len(part) > 7 and len(_SWITCH.findall(part)) > 2
