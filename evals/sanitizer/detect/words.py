"""What English knows about a word: whether it is an everyday word, a proper noun, or neither."""

from functools import lru_cache

import regex
from spacy.lang.en.stop_words import STOP_WORDS
from spylls.hunspell import Dictionary  # type: ignore[import-untyped]

from evals.sanitizer.phrases import UNSPACED

LETTER = rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]"
# Without a possessive or a contraction's ending.
WORD = regex.compile(
    rf"{LETTER}++(?:(?:-|'(?!(?i:s|m|d|t|ll|re|ve)\b)){LETTER}++){{0,3}}|[{UNSPACED}ー]++", regex.V1
)


def listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


CALENDAR = listed(
    """monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thur thurs fri
    sat sun january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec today tomorrow tonight yesterday"""
)
TITLES = listed(
    """mr mrs ms mx miss mister madam sir dr doctor prof professor rev herr frau mme mlle monsieur
    madame señor señora sra srta senhor senhora signor signora"""
)
PARTICLES = listed(
    "van von der den de del della da das do dos di du des la le les el al bin ibn binti ter y e na"
)
# Words that hold a sentence together, and those that chats add to it.
FILLER = STOP_WORDS | listed(
    """ok okay k yes yeah yep yup ya yea nope nah sure hi hello hey hiya bye goodbye thanks thank
    thx ty pls plz sorry oh ah um umm uh hmm hm lol btw asap im ive id ill dont cant wont didnt
    doesnt isnt wasnt havent couldnt thats whats youre don didn doesn isn wasn haven couldn wouldn
    shouldn aren hasn ll ve s m d t u ur idk alright right great good fine course certainly
    absolutely perfect cool gonna wanna pm etc forgot forgotten forget remember know think need
    want wait let got like hola gracias bonjour merci oui bien danke hallo ciao grazie obrigado olá
    buongiorno buenas buenos bonsoir salut guten
    haha hahaha ugh wow oops"""
)
_NEWER = listed(
    """wifi faq url api sms atm pdf json html http https otp cvv dob usb gps tv eta zipcode postcode
    promo signup checkin logout config admin auth dev prod db ssn iban sku usd eur gbp utc est"""
)
_DICTIONARY = Dictionary.from_files("en_US")
_LONGEST = 30


@lru_cache(maxsize=100_000)
def is_ordinary(word: str) -> bool:
    """Is it an English word when written in lower case? "Mark" is, and "Priya" is not."""
    word = word.lower()
    if word in FILLER or word in _NEWER or word in CALENDAR or word in TITLES:
        return True
    if not word.isascii() or len(word) > _LONGEST:
        return False
    if "-" in word:
        return all(map(is_ordinary, word.split("-")))
    american = word.replace("our", "or").replace("ise", "ize").replace("isa", "iza")
    return bool(_DICTIONARY.lookup(word) or (len(word) > 5 and _DICTIONARY.lookup(american)))


def is_proper(word: str) -> bool:
    """Does the dictionary list it with a capital? It lists "Mark" and "Lisbon"."""
    return bool(_DICTIONARY.dic.homonyms(word.capitalize()))


def is_capitalised(word: str) -> bool:
    return word[0].isupper() and not word.isupper()
