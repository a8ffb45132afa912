import pandas as pd
import pytest

from datamind.analysis.linking import link
from datamind.analysis.linking.comparisons import with_signs
from datamind.analysis.linking.tokens import sentences, words_of
from datamind.analysis.linking.values import load_labels
from datamind.datasets.profile import profile_table


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    table = tmp_path_factory.mktemp("linking") / "table.parquet"
    measures = ["lifeExp", "body_mass_g", "Cost of goods sold", "temp_max", "value"]
    labels = {"city": ["New York", "Reykjavik"], "sex": ["F", "M"], "weather": ["rain", "sun"]}
    frame = pd.DataFrame({name: [at * 1.5 for at in range(40)] for name in measures})
    frame.assign(**{name: values * 20 for name, values in labels.items()}).to_parquet(table)
    profile = profile_table(table)
    return lambda text, **aliases: link(text, profile, load_labels(table, profile, text), aliases)


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("mean life expectancy", ["lifeExp"]),
        ("mean LIFE_EXP by cities", ["lifeExp", "city"]),
        ("the body weight", ["body_mass_g"]),
        ("total COGS", ["Cost of goods sold"]),
        ("the maximum temperature", ["temp_max"]),
        ('the mean of "value"', ["value"]),
        ("give the p-value", []),
    ],
)
def test_columns_are_found_in_other_words(linked, text, columns):
    assert linked(text).columns == columns


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("in new york", ("city", "New York")),
        ("in NYC", ("city", "New York")),
        ("in Reykjavic", ("city", "Reykjavik")),
        ("among women", ("sex", "F")),
        ("on rainy days", ("weather", "rain")),
    ],
)
def test_labels_are_found_in_other_forms(linked, text, value):
    assert linked(text).values == [value]


def test_a_sentence_becomes_a_line_of_symbols(linked):
    links = linked("Is the body mass in Reykjavik at least 1,200.5 or 3k in Paris?")
    assert links.sentences == ["is C0 in V1 >= N2 or N3 in paris"]
    assert (links.numbers, links.proper_names) == ([1200.5, 3000], {"paris": "Paris"})


def test_an_alias_names_a_column(linked):
    assert linked("mean longevity", longevity="lifeExp").columns == ["lifeExp"]


@pytest.mark.parametrize(
    ("words", "signed"),
    [
        ("no more than N1", "<= N1"),
        ("greater than or equal to N1", ">= N1"),
        ("N1 years or more", ">= N1 years"),
        ("more C0 than N1", "C0 > N1"),
        ("over time", "over time"),
    ],
)
def test_comparisons_become_signs(words, signed):
    assert with_signs(words) == signed


def test_text_splits_into_sentences_and_words():
    assert sentences("1. Use 0.5, e.g. Half. Then stop.\n- Done") == ["Use 0.5, e.g. Half.", "Then stop.", "Done"]
    assert words_of("Kim's FamilySize isn't max_HP") == ["kim", "family", "size", "is", "not", "max", "hp"]
