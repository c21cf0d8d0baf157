"""The words by which people, questions and JSON keys say what a value is."""

from enum import Enum, auto
from typing import NamedTuple

import regex

from evals.sanitizer.placeholders import Kind


class Shape(Enum):
    CODE = auto()  # Digits, or letters and digits.
    DIGITS = auto()  # A few digits.
    PHONE = auto()
    DATE = auto()
    EXPIRY = auto()
    POSTCODE = auto()
    TOKEN = auto()  # Anything without spaces.
    WORDS = auto()
    NAME = auto()
    ADDRESS = auto()
    OWN = auto()  # Found by its own spelling, so the label only keeps other labels off it.


class Slot(NamedTuple):
    kind: Kind | None  # None marks a task fact, such as a flight number.
    shape: Shape
    labels: str  # A space stands for a space, a hyphen, an underscore or nothing.


class Label(NamedTuple):
    start: int
    end: int
    slot: Slot


_NO = r"(?:numbers?|num|nr|no\b\.?|ids?|#|code|ref|reference)"
PEOPLE = (
    "customer|client|user|member|guest|passenger|travell?er|patient|contact|recipient|sender|owner"
    "|holder|cardholder|beneficiary|payee|employee|driver|author|agent|doctor|person|caller|buyer"
    "|student|tenant|applicant|attendee|assignee|requester|speaker|visitor"
)
# Where labels start at the same place, the first one listed wins.
SLOTS = [
    Slot(
        None,
        Shape.CODE,
        rf"(?:sku|model|part|item|product|article|catalog|variant|plan|flight|train|error|status)"
        rf"(?: {_NO})?|isbn(?: 1[03])?|upc|ean|asin|version|firmware|build|commit|git\scheckout"
        r"|port|timestamp"
        r"|(?:promo|promotion|coupon|discount)(?: code)?|balance|total|amount|price",
    ),
    Slot(Kind.EMAIL, Shape.OWN, r"e mail(?: address)?"),
    Slot(Kind.IP, Shape.OWN, r"(?:ip|mac|web|wallet) addr(?:ess)?"),
    Slot(
        Kind.SECRET,
        Shape.WORDS,
        r"(?:security|secret|memorable) (?:questions?(?:'s)? )?(?:answer|word|place|question)"
        r"|answer to (?:my|the|your) (?:security|secret) question|maiden name|(?:pet|dog|cat)(?:'s"
        r"|s)? name"
        r"|name of (?:[a-z]{1,12}\s){1,3}(?:pet|dog|cat|school|teacher)|(?:first|childhood) (?:pet"
        r"|dog|cat)"
        r"|(?:city|town) (?:were you|you were|was i|i was) born(?: in)?|place of birth|birth place"
        r"|(?:seed|recovery|pass) phrase|mnemonic|code word"
        r"|(?:pet|dog|cat)(?=\s(?:was|is)\s(?-i:[A-Z][a-z]))",
    ),
    Slot(
        Kind.SECRET,
        Shape.DIGITS,
        rf"pin(?: {_NO})?|puk|cv[vc]2?|csc|otp|2fa|(?:security|verification|confirm|sms|login|auth"
        r"|one time|2fa|mfa|digit|door|gate|entry|access|alarm|lock box|buzzer|key safe) code"
        r"|(?<=\b(?:the|my|a)\s)code(?=\s(?:you|that|i|we|from|sent|is|was)\b)"
        r"|digits\son\sthe\sback|暗証番号|验证码",
    ),
    Slot(
        Kind.SECRET,
        Shape.TOKEN,
        r"pass (?:word|wd|code)|pwd?|pass(?=\s?[:=]|\s[a-z]{1,20}[0-9])|token|secret(?: key)?"
        r"|credentials?|cookie"
        r"|(?:api|access|private|secret|licen[cs]e|product|account|signing|wifi) key(?: id)?"
        r"|(?:access|refresh|auth|client|api) (?:token|secret)|(?:key|sig|signature|auth|session"
        r"|sid)(?==)|(?<=(?:the|my)\s)pass(?=\sis\s\S{8})"
        r"|(?:backup|recovery|reset|activation|gift card|voucher) code"
        r"|contraseña|passwort|kennwort|mot de passe|senha|wachtwoord"
        r"|пароль|パスワード|密码|비밀번호",
    ),
    Slot(
        Kind.USERNAME,
        Shape.TOKEN,
        r"user (?:name|id)|(?:screen|login|account(?= name\s?[:=])) (?:name|id)|login|handle"
        r"|go\sby(?=\s[a-z]{1,20}[0-9_])|(?<=my\s)(?:insta(?:gram)?|discord|telegram|twitter|skype"
        r"|venmo|tiktok|snapchat)|gamer tag|(?:logged|signed|log|sign) in as|user(?=\s?="
        r"|\s[a-z._]{1,20}[0-9])|usuario"
        r"|benutzername",
    ),
    Slot(
        Kind.BIRTH_DATE,
        Shape.DATE,
        r"dates? of birth|birth (?:date|day|year)|d\.?o\.?b\b\.?|born|b day|geburtsdatum"
        r"|geboren"
        r"|nac[ií]|nacid[oa]|nasci|née?\sle|nat[oa]\sil|fecha de nacimiento|date de naissance"
        r"|data de nascimento|生年月日|出生日期|생년월일",
    ),
    Slot(
        Kind.ADDRESS,
        Shape.POSTCODE,
        r"zip(?: code)?|post(?:al)? code|eircode|plz|cep|c[oó]digo postal|code postal|郵便番号",
    ),
    Slot(
        Kind.PHONE,
        Shape.PHONE,
        rf"(?:(?:tele|cell |mobile )?phone|mobile|cell|tel|fax|whats app|landline)(?: {_NO})?"
        r"|(?:contact|callback|best|my) number|(?:call|text|ring|reach) (?:me|you|him|her)"
        r"|msisdn|tel[eé]fono|telefone?|t[eé]l[eé]phone|телефон|電話番号|电话|手机号?|전화번호",
    ),
    Slot(Kind.CARD, Shape.EXPIRY, r"exp(?:iry|ires|iration)?(?: date)?|(?:valid|good) thru"),
    Slot(Kind.CARD, Shape.DIGITS, r"last (?:four|4)(?: digits)?|end(?:ing|s) (?:in|with)|ending"),
    Slot(
        Kind.GOVERNMENT_ID,
        Shape.CODE,
        r"(?:ssn|social(?: security)?|passport|national (?:insurance|id)|driv(?:er'?s?"
        r"|ing) licen[cs]e"
        r"|licen[cs]e(?: plate)?|number plate|tax (?:id|file|payer)|nhs|nino|medicare|aadhaa?r|cpf"
        rf"|dni|nie|nif|curp|bsn|pesel|nric|itin|ein|personnummer|id card)(?: {_NO})?"
        rf"|(?:tax|ni|sin|tin|pan|vat|identity|registration) {_NO}",
    ),
    Slot(
        Kind.BANK,
        Shape.CODE,
        rf"(?:iban|bic|swift|routing|bsb|ifsc|clabe|bank account)(?: {_NO})?|sort(?: code"
        rf"|(?=\s[0-9]{2}-))",
    ),
    Slot(Kind.CARD, Shape.CODE, rf"(?:(?:credit|debit) )?(?:card|visa|mastercard|amex)(?: {_NO})?"),
    Slot(
        Kind.ORDER,
        Shape.CODE,
        r"(?:order|booking|reservation|confirmation|tracking|invoice|ticket|case|claim|receipt|rma"
        rf"|shipment|parcel|pnr|record locator|reference|ref|pedido|commande|bestellung)(?: {_NO})?"
        rf"|(?:purchase|return|refund|delivery|package|appointment) {_NO}"
        r"|bestellnummer|注文番号|订单号",
    ),
    Slot(
        Kind.ACCOUNT,
        Shape.CODE,
        rf"(?:account|acct|acc|a/c|policy|mrn|certificate)(?: {_NO})?|kundennummer|(?:{PEOPLE}"
        r"|membership|subscriber|subscription|loyalty|rewards|frequent fl[iy]er|medical record"
        rf"|insurance|payment(?: method)?|contract|meter|badge) {_NO}",
    ),
    Slot(
        Kind.ID,
        Shape.CODE,
        rf"(?:trace|span|request|req|correlation|session|transaction|txn|device) {_NO}"
        rf"|(?:serial|imei|iccid|vin|trace)(?: {_NO})?|(?:my|your) id",
    ),
    Slot(Kind.HOST, Shape.CODE, r"host(?: name)?"),
    Slot(
        Kind.ADDRESS,
        Shape.ADDRESS,
        r"address(?:es)?(?: line)?(?: ?[123](?!\s?\w))?|addr|street(?=\W{0,2}[:=]|$)|direcci[oó]n"
        r"|where(?=\s[a-z\s]{1,30}\b(?:deliver|ship|send|sent|live|pick))|(?:live[sd]?|living"
        r"|located|reside|based|moved?|moving) (?:at|on|to)|adresse|endereço"
        r"|(?:send|sent|ship|shipped|deliver|delivered|mail)(?: it| them| this)? to|indirizzo",
    ),
    Slot(
        Kind.PERSON,
        Shape.NAME,
        rf"(?:first|last|full|given|family|middle|sur|fore|nick|legal|display|{PEOPLE}) names?"
        r"|(?<=\b(?:my|your|ur|his|her|their|the|whose|what|which|\w{1,20}'s|and|a)\s|^\W{0,4}"
        r"|[\n?&{,]\W{0,4})names?(?!\sof\s(?!the\s(?:person|guest|patient|passenger)))"
        r"|who(?:m)? (?:am i|i am|i'm|do i have the pleasure of) (?:speaking|talking|chatting)"
        r"|who(?: is|'s) (?:this|calling)|(?:which|what) doctor|card holder|account holder"
        r"|me llamo|mi nombre|je m'appelle|ich hei(?:ß|ss)e|mein name|mi chiamo|meu nome"
        r"|меня зовут|اسمي",
    ),
]
_EDGE = r"[\p{Latin}\p{Cyrillic}]"
_LABELS = regex.compile(
    rf"(?<!{_EDGE}|</)(?=\w)(?:"
    + "|".join(f"({slot.labels.replace(' ', '[ _-]?')})" for slot in SLOTS)
    + rf")s?(?:(?<!{_EDGE})|(?!{_EDGE}))",
    regex.IGNORECASE,
)


def find_labels(text: str) -> list[Label]:
    return [
        Label(*match.span(), SLOTS[match.lastindex - 1])
        for match in _LABELS.finditer(text)
        if match.lastindex
    ]
