"""What a column's heading says about its contents."""

import re
from dataclasses import dataclass

from datamind.methods.words import vocabulary

_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"[^\W\d_]+|[#%]")
_ASIDE = re.compile(r"(?<=\S)\s*[(\[].*?[)\]]")


_KEYS = vocabulary("id ids uuid guid pk fk sku isbn issn ean upc gtin barcode iban vin ssn imei rowid rownames")
_POSTAL = vocabulary("zip zipcode postcode postalcode postal pincode plz cep fips geoid")
_PHONES = vocabulary("phone phonenumber telephone tel fax mobile cellphone msisdn")
_NUMBERED = vocabulary("no nr num nbr number # ref reference serial")
_NUMBERED_THINGS = "account|acct|order|invoice|customer|cust|employee|emp|serial|item|part|ticket|row|line|event|case"
# In the singular, none of these is an amount: `flight` is a flight's number, and a count would be `flights`.
_THINGS = vocabulary(
    """account agent client customer district employee flight invoice machine member order participant patient person
    player product respondent route school sensor station store student subject supplier ticket user vendor"""
)
_FUSED_KEY = re.compile(rf"\w{{2,}}id|(?:{_NUMBERED_THINGS})(?:no|nr|num|number|key)")
_ORDINARY_WORD = re.compile(
    r"\w*(?:paid|caid|acid|valid|solid|hybrid|grid|lipid|fluid|liquid|[rmnl]oid|rapid|humid|rigid|madrid|covid|david)"
    r"|[a-z]aid|arid|amid|void|\w*(?:max|min|high|low|last|best|open|close)(?:bid|mid)"
)
_ROW_LABELS = vocabulary("index idx row unnamed key obs record")
MONEY = vocabulary("price prices cost costs fee fees fare amount amt charge charges salary wage revenue sales spend")
_QUANTITIES = MONEY | vocabulary(
    """age area average avg balance count counts cnt days depth distance duration frequency height hours income length
    max mean median min minutes months pct per percent points pop population profit qty quantity rate rating ratio
    score seconds size stars sum temp temperature tenure total units value visits volume votes weeks weight width
    years children kids rooms bedrooms bathrooms %"""
)
_COUNTING = vocabulary("n no nr num nb number # total count")
_CLASSES = vocabulary(
    """band branch brand category cat channel class cluster code cohort color colour condition country county
    department dept district division education ethnicity flag gender group industry kind label marital method mode
    occupation origin period phase plan race region religion season sector segment sex site species stage state status
    store tier title treatment type variant ward zone"""
)
_CALENDAR_PARTS = vocabulary("day dow hour hr month mnth mo qtr quarter week weekday")
_FUSED_CLASS = re.compile(r"\w+(?:class|type|code|group|status|category)")
_YEARS = vocabulary("year yr yyyy fy yob jahr año ano anno année annee jaar år rok год 年 年度 season vintage")
_DATES = vocabulary("date datetime timestamp datum fecha yyyymm yyyymmdd yearmonth")
_SO_FAR = vocabulary("to per by since until from before after days count")
_TIMES = vocabulary("time period month quarter epoch ts at")
_PROSE = vocabulary(
    "abstract body comment comments description feedback message note notes remark remarks review summary text"
)


@dataclass(frozen=True)
class Heading:
    words: tuple[str, ...]
    # Whether it has nothing but letters, unlike `sensor_17` and `Invoice ($)`.
    is_bare: bool

    @property
    def last(self) -> str:
        """In English the last word names the thing: an `age group` is a group, and a `group size` is a size."""
        return self.words[-1] if self.words else ""

    def has(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(self.words)

    @property
    def names_key(self) -> bool:
        if self.last in _KEYS or self.words[:1] == ("id",):
            return True
        if self.names_quantity:
            return False
        fused = _FUSED_KEY.fullmatch(self.last) and not _ORDINARY_WORD.fullmatch(self.last)
        postal = self.has(_POSTAL) or self.words[-2:] == ("post", "code")
        return bool(fused) or postal or (self.last == "key" and len(self.words) > 1)

    @property
    def names_phone(self) -> bool:
        return self.has(_PHONES) and self.last in _PHONES | _NUMBERED

    @property
    def names_numbering(self) -> bool:
        """As in `invoice no`, but also `atomic number`: the values have to settle it."""
        return not self.names_quantity and (self.last in _NUMBERED or self.names_row)

    @property
    def names_row(self) -> bool:
        return len(self.words) <= 1 and (not self.words or self.last in _ROW_LABELS | _NUMBERED | {"column"})

    @property
    def names_code(self) -> bool:
        return self.last.endswith("code") or self.last == "cd"

    @property
    def names_thing(self) -> bool:
        return self.is_bare and len(self.words) == 1 and self.last in _THINGS

    @property
    def names_quantity(self) -> bool:
        if len(self.words) > 1 and (self.words[0] in _COUNTING or "per" in self.words):
            return True
        if self.last in _CLASSES:
            return False
        return self.has(_QUANTITIES) or any(self.words[at] in _COUNTING for at in self._before("of"))

    @property
    def names_class(self) -> bool:
        if self.names_quantity:
            return False
        heads = [self.last, *(self.words[at] for at in self._before("of"))]
        return any(word in _CLASSES or word in _CALENDAR_PARTS or _FUSED_CLASS.fullmatch(word) for word in heads)

    @property
    def names_year(self) -> bool:
        fused = any(word.endswith("year") or (word.startswith("year") and len(word) > 6) for word in self.words)
        return (self.has(_YEARS) or fused) and not self.names_quantity

    @property
    def names_date(self) -> bool:
        """As in `sale date` and `date of sale`. `Paid to date` is an amount."""
        heads = [self.last, *(self.words[at] for at in self._before("of"))]
        return not _DATES.isdisjoint(heads) and not self.has(_SO_FAR)

    @property
    def names_time(self) -> bool:
        """A point in time or a length of it: the values have to settle it."""
        return self.last in _TIMES and not self.names_quantity

    @property
    def names_prose(self) -> bool:
        return self.last in _PROSE or self.last.endswith("description")

    def _before(self, word: str) -> list[int]:
        return [at for at, following in enumerate(self.words[1:]) if following == word]


def parse_heading(name: str) -> Heading:
    spaced = _WORD_BREAK.sub(" ", _ASIDE.sub("", name))
    return Heading(tuple(_WORD.findall(spaced.lower())), name.strip().isalpha())
