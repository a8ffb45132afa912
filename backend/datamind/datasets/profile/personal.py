"""Recognise likely personal data, from a column's heading and its values."""

import re
from collections.abc import Callable
from statistics import fmean
from typing import Literal

from datamind.datasets.profile.headings import Heading
from datamind.methods.words import vocabulary

PersonalKind = Literal[
    "names of people",
    "e-mail addresses",
    "phone numbers",
    "street addresses",
    "national id numbers",
    "card or bank account numbers",
    "IP addresses",
    "dates of birth",
]

_EMAIL = re.compile(r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}")
_IP = re.compile(r"(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(?:25[0-5]|2[0-4]\d|1?\d?\d)")
_IPV6 = re.compile(r"(?:[0-9a-f]{1,4}:){7}[0-9a-f]{1,4}|(?=.*::)[0-9a-f]{4}:[0-9a-f:]+", re.IGNORECASE)
_PHONE = re.compile(r"\+\d[\d ()./-]{8,18}\d|(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[.-]\d{4}")
_DIALLED = re.compile(r"\D{0,3}(?:\d[ ()./-]{0,3}){7,15}(?:\D.*)?")
_NATIONAL_ID = re.compile(r"(?!000|666|9)\d{3}-\d{2}-\d{4}|\d{3}\.\d{3}\.\d{3}-\d{2}|[A-Z]{2} ?(?:\d{2} ?){3}[A-D]")
_IBAN = re.compile(r"[A-Z]{2}\d{2}[A-Z0-9]{11,30}")
_STREET = re.compile(
    r"\d+\w?,? (?:[\w.'-]+ ){1,4}(?:st|street|rd|road|ave|avenue|blvd|boulevard|lane|ln|drive|dr|way|court|ct|place)\b",
    re.IGNORECASE,
)
_TITLE = re.compile(r"(?:^|, )(?:Mr|Mrs|Ms|Miss|Dr|Prof)\.? \w")
_NAME_PART = re.compile(r"[^\W\d_]+(?:['’.-][^\W\d_]+)*\.?,?")
_PARTICLES = vocabulary("al bin da de del della der di dos du la le van von")

_NAME_HEADINGS = re.compile(r"(?:first|last|given|family|middle|maiden|full|sur|fore|nick|user)name$|^[fl]name$")
_PEOPLE = vocabulary(
    """agent applicant assignee attendee author buyer caller candidate client contact customer doctor driver employee
    guest holder manager member owner participant passenger patient person player recipient rep requester respondent
    salesperson staff student teacher user"""
)
_THINGS = vocabulary("invoice item order part product serial sku ticket transaction")
_ORGANISATIONS = vocabulary(
    """agency bank board center centre co college company corp council department dept gmbh group hospital hotel inc
    limited llc ltd office plc school service services support team trust university"""
)
_GIVEN_NAMES = vocabulary(
    """adam ahmed alan alex ali alice amanda amy ana andrea andrew angela ann anna anne anthony barbara ben beth bob
    brian carlos carol charles charlie chris christopher daniel david deborah donald edward elena elizabeth emily emma
    eric fatima frank fred gary george hannah hans helen henry ivan jack james jane jason jean jennifer jessica joe
    john jose joseph juan julia karen kate kevin laura linda lisa luis luke margaret maria marie mark mary matthew
    michael michelle mike mohammed muhammad nancy olga olivia omar patricia paul pedro peter pierre priya rachel rahul
    raj richard robert ryan sam sandra sara sarah scott sophie stephen steve steven susan thomas tom wei william"""
)
_NATIONAL_IDS = re.compile(r"\b(?:ssn|nino|aadhaar|cpf|passport|social security|national (?:id|insurance)|tax id)\b")
_ACCOUNTS = re.compile(r"\b(?:iban|(?:card|cc) (?:no|num|number)|credit card|bank account)\b")
_BIRTH = re.compile(r"\b(?:dob|birth ?date|birthday|date of birth)\b")


def personal_text(heading: Heading, examples: list[str]) -> PersonalKind | None:
    def mostly(test: Callable[[str], object], share: float = 0.7) -> bool:
        return fmean(bool(test(text)) for text in examples) >= share

    # A few addresses inside free text are enough to make the column unsafe to share.
    if mostly(lambda text: "@" in text and _EMAIL.search(text), 0.05):
        return "e-mail addresses"
    if (mostly(_IP.fullmatch) and "version" not in heading.words) or mostly(_IPV6.fullmatch):
        return "IP addresses"
    if mostly(_NATIONAL_ID.fullmatch, 0.95) and not heading.has(_THINGS):
        return "national id numbers"
    if mostly(_PHONE.fullmatch) and not heading.has(_THINGS):
        return "phone numbers"
    if mostly(_STREET.match, 0.5) or (_names_address(heading) and mostly(_is_phrase, 0.5)):
        return "street addresses"
    if _names_people(heading, examples):
        return "names of people"
    return personal_digits(heading, examples) or (personal_dates(heading) if mostly(_has_digits) else None)


def personal_digits(heading: Heading, examples: list[str]) -> PersonalKind | None:
    """Numbers that identify someone, whether they were stored as numbers or as text."""
    if heading.names_quantity:
        return None
    phrase = " ".join(heading.words)
    if fmean(_has_digits(text) for text in examples) < 0.7:
        return None
    if _NATIONAL_IDS.search(phrase):
        return "national id numbers"
    if heading.names_phone and fmean(bool(_DIALLED.fullmatch(text)) for text in examples) >= 0.7:
        return "phone numbers"
    long = min(len(text) for text in examples) >= 8
    checked = len(examples) >= 3 and fmean(_is_card(text) or _is_iban(text) for text in examples) >= 0.9
    return "card or bank account numbers" if checked or (long and _ACCOUNTS.search(phrase)) else None


def personal_dates(heading: Heading) -> PersonalKind | None:
    return "dates of birth" if _BIRTH.search(" ".join(heading.words)) else None


def _has_digits(text: str) -> bool:
    return sum(map(str.isdigit, text[:40])) >= 6


def _is_phrase(text: str) -> bool:
    return " " in text or not text.isascii()


def _is_card(text: str) -> bool:
    digits = text.replace(" ", "").replace("-", "")
    if not (13 <= len(digits) <= 19 and digits.isdecimal() and digits[0] in "23456"):
        return False
    luhn = sum(sum(divmod(int(digit) * (1 + at % 2), 10)) for at, digit in enumerate(reversed(digits)))
    return luhn % 10 == 0


def _is_iban(text: str) -> bool:
    code = text.replace(" ", "")
    return bool(_IBAN.fullmatch(code)) and int("".join(str(int(char, 36)) for char in code[4:] + code[:4])) % 97 == 1


def _names_address(heading: Heading) -> bool:
    return heading.last in ("address", "addr", "street") or heading.words[-2:] == ("address", "line")


def _names_people(heading: Heading, examples: list[str]) -> bool:
    if _NAME_HEADINGS.search("".join(heading.words)) and not heading.has(_ORGANISATIONS | _THINGS):
        return True
    if fmean(bool(_TITLE.search(text[:60])) for text in examples) >= 0.5:
        return True
    names = [parts for text in examples if (parts := _name_parts(text))]
    if len(names) < 0.6 * len(examples):
        return False
    full = sum(len(parts) > 1 for parts in names) >= 0.5 * len(examples)
    about_people = heading.has(_PEOPLE) and (heading.last in _PEOPLE or heading.last in ("name", "id"))
    done_by = heading.last == "by" or heading.words[-2:] == ("assigned", "to")
    if (full and (about_people or done_by)) or (about_people and heading.last == "name"):
        return True
    known = sum(parts[0] in _GIVEN_NAMES or (parts[0].endswith(",") and parts[-1] in _GIVEN_NAMES) for parts in names)
    return known >= max(2, 0.2 * len(examples))


def _name_parts(text: str) -> list[str]:
    """The words of a text that is shaped like a person's name, in lower case; else nothing."""
    parts = [part for part in text.split() if part not in _PARTICLES]
    if not 1 <= len(parts) <= 4 or not all(_NAME_PART.fullmatch(part) and not part[0].islower() for part in parts):
        return []
    lowered = [part.lower() for part in parts]
    return [] if any(part.rstrip(".,") in _ORGANISATIONS for part in lowered) else lowered
