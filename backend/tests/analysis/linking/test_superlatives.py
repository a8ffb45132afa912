import pytest

from datamind.analysis.linking.superlatives import with_measures

COLUMNS = ["parcel", "weight_kg", "unit_price", "sent_date", "due_date"]


@pytest.mark.parametrize(
    ("question", "read"),
    [
        ("What is the heaviest parcel?", "What is the parcel with the highest weight_kg?"),
        ("Which parcel is the cheapest?", "Which parcel has the lowest unit_price?"),
        ("List the 3 least expensive parcels", "List the 3 parcels with the lowest unit_price"),
        ("What is the cheapest price?", None),
        ("Which is the latest parcel?", None),
        ("Which carrier has the most parcels in the West?", None),
    ],
)
def test_a_superlative_names_its_column_where_only_one_fits(question, read):
    assert with_measures(question, COLUMNS) == (read or question)
