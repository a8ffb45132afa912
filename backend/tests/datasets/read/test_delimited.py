import pytest

CLEAN = "city,sales,share\nOslo,12,0.5\nLima,7,1.25\nKyiv,30,2.75\n"
DATA = {"city": ["Oslo", "Lima", "Kyiv"], "sales": [12, 7, 30], "share": [0.5, 1.25, 2.75]}


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.strip(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", "^"),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("5\n", "5,\n"),
        CLEAN.replace("Oslo", "Oslo\0"),
        CLEAN + "\x1a",
        "sep=;\n" + CLEAN.replace(",", ";"),
        f"```csv\n{CLEAN}```\n",
        "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.split()),
        "".join("'" + line.replace(",", "','") + "'\n" for line in CLEAN.split()),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
    ],
)
def test_every_way_to_save_a_table_gives_the_same_one(read, content):
    result = read(content)
    assert (result.data, result.warnings) == (DATA, "")


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["Saint-Étienne", "Besançon", "Orléans", "Côte d'Azur, près de la Méditerranée"]),
        ("cp1251", ["Москва", "Санкт-Петербург", "Новосибирск", "Екатеринбург"]),
        ("cp932", ["東京都の人口", "大阪府のみなさん", "こどもの日", "ありがとう"]),
    ],
)
def test_older_encodings_are_read_with_a_warning(read, encoding, names):
    result = read(("name;n\n" + "".join(f"{name};1\n" for name in names)).encode(encoding))
    assert result.data["name"] == names
    assert "--encoding" in result.warnings


def test_the_encoding_can_be_given(read):
    result = read("a,b\n£,1\n".encode("cp850"), encoding="cp850")
    assert (result.data["a"], result.warnings) == (["£"], "")


def test_bytes_that_do_not_decode_are_owned_up_to(read):
    assert "--encoding" in read("a,b\né,1\n".encode("cp1252"), encoding="utf-8").warnings


def test_an_accent_far_down_the_file_is_decoded(read):
    content = "name,n\n" + "plain old text,1\n" * 20_000 + "Saint-Étienne près de la Méditerranée,2\n"
    assert read(content.encode("cp1252")).data["name"][-1] == "Saint-Étienne près de la Méditerranée"


def test_a_header_that_starts_like_an_image_is_still_text(read):
    assert read("BMI,Größe\n21.5,180\n").data == {"BMI": [21.5], "Größe": [180]}


def test_accents_stored_apart_equal_accents_stored_whole(read):
    assert read("a,b\nZoe\u0308,1\nZoë,2\n").table["a"].n_unique() == 1


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ('"a, b"', "a, b"),
        ('"two\nlines"', "two\nlines"),
        ('"say ""hi"""', 'say "hi"'),
        ('"say \\"hi\\", twice"', 'say "hi", twice'),
        ('5" nail', '5" nail'),
        ('"C:\\"', "C:\\"),
    ],
)
def test_quoting(read, cell, value):
    result = read(f"n,text,m\n1,plain,1\n2,{cell},2\n3,last,3\n")
    assert (result.data["text"], result.warnings) == (["plain", value, "last"], "")


def test_a_quote_that_never_closes_swallows_no_rows(read):
    result = read('n,text,m\n1,plain,1\n2,"open,2\n3,next,3\n4,"a, b",4\n')
    assert result.data["m"] == [1, 2, 3, 4]
    assert "row 3" in result.warnings


def test_a_long_row_keeps_its_values_and_is_named(read):
    result = read("name,n\nAnn,1\nLee, Bo,2\nCy,3\nDi,4\n")
    assert result.table.row(1) == ("Lee", " Bo", 2)
    assert "more fields than columns in row 3" in result.warnings


def test_a_cut_off_last_row_is_named(read):
    result = read(CLEAN + "Rome,4")
    assert result.table.row(3) == ("Rome", 4, None)
    assert "fewer fields than columns in row 5" in result.warnings


@pytest.mark.parametrize(
    ("content", "data"),
    [
        ("price\n1,5\n2,25\n3\n", {"price": [1.5, 2.25, 3.0]}),
        ("full name\nAnn Lee\nBo Chen\n", {"full name": ["Ann Lee", "Bo Chen"]}),
        ("remark\nfine\nlate, again\nfine\n", {"remark": ["fine", "late, again", "fine"]}),
        ("id,tags\n1,a;b;c\n2,d;e;f\n", {"id": [1, 2], "tags": ["a;b;c", "d;e;f"]}),
        (
            "Name, full;Price, net\nLee, Ann;1,5\nRoy, Di;2,5\n",
            {"Name, full": ["Lee, Ann", "Roy, Di"], "Price, net": [1.5, 2.5]},
        ),
    ],
)
def test_a_mark_inside_values_is_no_separator(read, content, data):
    assert read(content).data == data


def test_the_separator_can_be_given(read):
    assert read("a:b\n1:2\n", separator=":").data == {"a": [1], "b": [2]}


def test_a_line_that_a_spreadsheet_quoted_whole_is_warned_of(read):
    assert "one column" in read('"a,b,c"\n"1,2,3"\n"4,5,6"\n').warnings
