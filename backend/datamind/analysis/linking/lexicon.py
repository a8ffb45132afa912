"""The English that questions are asked in: words that name no data, and words that name the same thing."""

from functools import lru_cache
from typing import NamedTuple

from datamind.methods.stemming import stem as stem
from datamind.methods.words import vocabulary

# These may stand inside a column's name, or be left out of it.
JOINING = vocabulary("a an the of per to in for on at by and")
PREPOSITIONS = vocabulary("in on at for from with without among by of to during near")

GRAMMAR = JOINING | vocabulary("""
    about above across actually after again against ago all along also altogether am among amongst another any anything
    are around as be because been before being below between both but can could currently did do does doing done during
    each either else ever every everything false few from further had has have having he her here his how i if inclusive
    inclusively into is it its just let like many may me might more most much must my neither no non none nor not now
    off once one ones only onto or other others otherwise our out over overall own please really respectively same
    separately shall she should since so some something still such than that their them then there these they this those
    through throughout thus today together too true under until up upon us versus very vs was we were what whats when
    where whether which while who whom whose why will with within without would yes yet you your
""")

ANALYSIS = vocabulary("""
    absolute accuracy actual amount analysis annual answer approximately arithmetic associated association average avg
    base basis best big bigger biggest blank bottom breakdown case category cell change closely coefficient column
    combined common comparison complete constant correlated correlation count daily data dataset date day decimal
    deviation difference different direction distinct distributed distribution duplicate duplicated effect empty entire
    entry equal error evenly exact exactly extreme feature fewer fewest field figure file final first float fraction
    frequent frequently function gap general generally given great greater greatest group half high higher highest
    highly hour index information integer iqr kind kurtosis large larger largest last least less level likely line
    linear linearly link linked list little log low lower lowest max maximum mean measure median method middle min
    minimum minute missing mode model month monthly name nan negative negatively new normal normally null number numeric
    numerical observation often order original outlier pair part pattern peak pearson percent percentage percentile
    period place point popular positive positively proportion quantile quarter quartile range rank rate ratio record
    related relation relationship relative result roughly row sample scale score season second set share significance
    significant significantly single size skew skewed skewness small smaller smallest spearman spread standard statistic
    statistical statistically stats std step strength string strong strongest strongly study sum summary survey table
    term test third time top total trend type typical typically unique unknown usual usually value variable variance
    variation way weak week weekday weekend whole widely year yearly
""")

VERBS = vocabulary("""
    account add affect analyse analyze appear apply ask assess based belong bought break bring brought buy calculate
    calculated came check classified collected come compare compared compute consider contain contribute cover create
    decline decrease define depend describe detect determine differ divide drive drop earn earned end evaluate examine
    exceed exist experience explain explore express fall fallen fell find fit follow found gave generate get give go
    goes gone got grew grow grown happen happened held hold identify improve include increase indicate influence know
    lack leave left lie listed live lived living located logged look made make marked measured move need note observe
    observed occur occurred offer paid pay paying perform placed predict present produce provide provided purchase
    purchased put ran reach receive received recorded reflect registered remain remove report represent rise risen rose
    round run saw say see seen sell selling show shown sold sort spend spent stand start state stay suggest summarise
    summarize take taken tell tend think took turn use used using vary want went work worth
""")

# Further commands that ask for nothing to be done to the data.
HARMLESS = vocabulary("""
    access assume build carry choose clean code conduct confirm construct develop display engineer ensure establish
    estimate extract filter flag focus form format handle ignore implement import inspect interpret introduce
    investigate keep label load locate obtain output parse pick plot preprocess print quantify read restrict retain
    return review select skip specify split spot store supply train treat verify visualise visualize write
""")
# Verbs that hold for every row, so that "how many firms are covered" counts them all.
EXISTING = vocabulary("""
    appear appears collected contain contains counted cover covered covers described exist exists found given held hold
    holds include included includes listed logged made make measured observed placed present recorded registered
    reported represent represented sampled see seen show shown shows sold stored studied surveyed taken tested tracked
""")
# The higher one of these is, the worse.
UNWELCOME = vocabulary("""
    absence accident attrition cancelled churn complaint cost crime damage death debt defect delay error expense failure
    fare fee late loss mortality murder pollution poverty price returned risk unemployment violent wait waste
""")

# What people call a row, whatever the table holds.
ROW_NOUNS = vocabulary("""
    row record entry observation case sample instance individual person people item line data one everyone everybody
    anyone
""")

# What the rows of a table are often called. Unlike the words above, these may well name a column.
THINGS = vocabulary("""
    customer client passenger patient student pupil employee staff worker user player respondent participant subject
    applicant subscriber member visitor buyer shopper guest resident baby order transaction invoice receipt sale
    purchase payment booking account loan claim ticket call trip ride flight journey visit session event incident
    accident product house home property flat apartment listing household building hotel room store shop company
    district block neighbourhood neighborhood area site car vehicle animal bird fish plant flower tree specimen reading
    measurement game match movie film book song article post review response unit thing csv
""")
# Of those, the ones that can take several rows each, with a row for each item.
DEALS = vocabulary("order invoice transaction purchase booking receipt basket deal")
# Some of a table's people, but seldom all.
PEOPLE = vocabulary("adult adults child children kids man men woman women boys girls")

# What a question may ask its values to be, and they are anyway.
SOUND = vocabulary("valid invalid numerics available complete incomplete relevant necessary")

_SYNONYMS = [
    vocabulary(group)
    for group in (
        "weight mass weigh",
        "sex gender",
        "price cost fare fee charge",
        "quantity qty unit item piece",
        "sales revenue turnover takings total money",
        "salary wage pay paid income earning earn earned make",
        "delay late",
        "square sq",
        "hectare ha",
        "hour hr",
        "bedroom bed",
        "bathroom bath",
        "foot feet footage ft",
        "airline carrier",
        "population pop people inhabitant resident",
        "amount cost total charge spend spent spending money expense",
        "country nation",
        "city town location",
        "location place site office",
        "region continent",
        "department dept division team",
        "status state",
        "category type kind",
        "capita person head",
        "sms text message",
        "tenure seniority",
        "temperature temp degree",
        "rating rated stars satisfaction",
        "profit income margin",
        "precipitation rainfall rain",
        "maximum max high",
        "minimum min low",
        "average avg ave mean",
        "number num no count",
        "percent percentage pct",
        "amount amt",
        "year yr",
        "customer client",
        "employee staff worker",
        "distance far dist",
        "female woman women girl lady f",
        "male man men boy m",
        "death died dead",
    )
]


class Adjective(NamedTuple):
    """`degree` is the comparison that it makes, and `nouns` what a column that measures it may be called."""

    degree: str
    nouns: tuple[str, ...]


def _adjectives() -> dict[str, Adjective]:
    scales = {
        "weight mass": ("heavy heavier heaviest", "light lighter lightest"),
        "length duration tenure runtime": ("long longer longest", "short shorter shortest"),
        "height": ("tall taller tallest", ""),
        "width": ("wide wider widest", "narrow narrower narrowest"),
        "depth": ("deep deeper deepest", "shallow shallower shallowest"),
        "age": ("old older oldest", "young younger youngest"),
        "temperature": ("hot hotter hottest warm warmer warmest", "cold colder coldest cool cooler coolest"),
        "price cost fare": ("expensive - - pricey pricier priciest - dearer dearest", "cheap cheaper cheapest"),
        "speed velocity": ("fast faster fastest quick quicker quickest", "slow slower slowest"),
        "distance": ("- farther farthest - - furthest", "- nearer nearest - closer closest"),
        "income wealth gdp": ("rich richer richest wealthy wealthier wealthiest", "poor poorer poorest"),
        "precipitation": ("wet wetter wettest rainy rainier rainiest", "dry drier driest"),
        "population": ("populous - -", ""),
        "date": ("- - latest - - newest", "- - earliest"),
        "": (
            "- higher highest - larger largest - bigger biggest - greater greatest - better best - - busiest",
            "- lower lowest - smaller smallest - worse worst",
        ),
    }
    found = {}
    for nouns, ends in scales.items():
        for forms, degrees in zip(ends, (("", "more", "highest"), ("", "less", "lowest")), strict=True):
            for position, form in enumerate(forms.split()):
                found[form] = Adjective(degrees[position % 3], tuple(nouns.split()))
    del found["-"]  # It stands for a form that English lacks, or that means something else.
    return found


_ADJECTIVES = _adjectives()
DIMENSIONS = frozenset(noun for each in _ADJECTIVES.values() for noun in each.nouns)
_KNOWN = GRAMMAR | ANALYSIS | VERBS | EXISTING | ROW_NOUNS


def adjective(word: str) -> Adjective | None:
    if word not in _ADJECTIVES and len(word) > 6 and word.endswith(("ier", "iest")) and not is_known(word):
        noun, _, ending = word.rpartition("i")
        # Only a superlative is certain: a cashier is no more cash than anyone else.
        return Adjective("highest" if ending == "est" else "more", (noun,) if ending == "est" else (noun, word))
    return _ADJECTIVES.get(word)


def singular(word: str) -> str:
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("sses", "shes", "ches", "xes")):
        return word[:-2]
    return word[:-1] if len(word) > 2 and word.endswith("s") and not word.endswith("ss") else word


def is_known(word: str) -> bool:
    """Whether a question could use this word about any table."""
    return word in _KNOWN or singular(word) in _KNOWN


def is_everyday(word: str) -> bool:
    return is_known(word) or adjective(word) is not None


@lru_cache(maxsize=10_000)
def synonyms(word: str) -> frozenset[str]:
    forms = {word, singular(word)}
    return frozenset(other for group in _SYNONYMS if forms & group for other in group)
