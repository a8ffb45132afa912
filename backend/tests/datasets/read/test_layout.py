import pytest

HEADER = "city,region,sales,cost\n"
BODY = "Oslo,North,12,5\nLima,South,7,3\nKyiv,North,30,11\nRome,South,9,4\n"
DATA = {
    "city": ["Oslo", "Lima", "Kyiv", "Rome"],
    "region": ["North", "South", "North", "South"],
    "sales": [12, 7, 30, 9],
    "cost": [5, 3, 11, 4],
}


@pytest.mark.parametrize(
    "top",
    [
        "Sales report\n",
        "Sales report,,,\n,,,\n",
        "Sales, by city\n\n",
        ",,Sales report,\n",
        "Exported,2024-06-24\nSource,Ledger\nRows,4\n",
        "Exported,2024-06-24,by Ann\nPeriod,2024,all\n\n",
        "# One, two, three, four, five\n# Units: kg\n",
        "Place,,Money,\n",
        "".join(f"# remark {n}\n" for n in range(80)),
    ],
)
def test_rows_above_the_header_are_left_out_with_a_note(read, top):
    result = read(top + HEADER + BODY)
    assert result.data == DATA
    assert "--header-row" in result.notes


@pytest.mark.parametrize("row", [",,kg,EUR\n", "name,area,(kg),(kg)\n", "----,----,----,----\n"])
def test_a_row_of_units_is_no_data(read, row):
    result = read(HEADER + row + BODY)
    assert result.data == DATA
    assert "row 2" in result.notes


@pytest.mark.parametrize(
    "bottom",
    [
        "Total,,58,23\n",
        ",,58,23\n",
        ",Grand Total,58,23\n",
        "Gesamt,,58,23\n",
        "World,,58,23\n",
        "Total,,58,23\nAverage,,14.5,5.75\n",
        "Source: the ledger,,,\n",
        "\nFigures are provisional\nand may change\n",
        "Total,,58,23\n,,,\nNotes:,,,\n1,Rounded to whole units,,\n",
        "\nSource: the ledger, the shop, and a survey\n",
        "(4 rows)\n",
        ",,58,\n",
    ],
)
def test_totals_and_notes_are_left_out_with_a_note(read, bottom):
    result = read(HEADER + BODY + bottom)
    assert (result.data, result.warnings) == (DATA, "")
    assert "--keep-rows" in result.notes
    assert read(HEADER + BODY + bottom, keep_rows=True).table.height > 4


@pytest.mark.parametrize(
    "row", ["Total Recall,North,5,2\n", "Bern,,,\n", ",North,5,2\n", "Bern,North,,\n", "Bern,,70,40\n"]
)
def test_a_last_row_that_is_only_odd_is_kept(read, row):
    assert read(HEADER + BODY + row).table.height == 5


@pytest.mark.parametrize(
    "row", ["Bern,North,unknown,-\n", "Bern,West,about 5,2\n", "Bern,West,absent,absent\n", "Bern,,,\n"]
)
def test_a_first_row_that_is_only_odd_is_kept(read, row):
    result = read(HEADER + row + BODY)
    assert (result.table.columns, result.table.height) == (list(DATA), 5)


def test_subtotals_and_a_total_that_comes_first_are_left_out(read):
    first, second = BODY[:31], BODY[31:]
    assert read(f"{HEADER}{first}Subtotal,,19,8\n{second}Subtotal,,39,15\nTotal,,58,23\n").data == DATA
    assert read(f"{HEADER}Total,,58,23\n{BODY}").data == DATA


def test_total_as_a_category_is_kept_with_a_warning(read):
    result = read("year,sex,n\n2020,F,1\n2020,M,2\n2020,Total,3\n2021,F,2\n2021,M,2\n2021,Total,4\n")
    assert result.table.height == 6
    assert "rows 4, 7" in result.warnings


def test_empty_rows_and_repeated_headers_are_left_out(read):
    result = read(HEADER + BODY[:31] + "\n,,,\n   \n" + HEADER + BODY[31:])
    assert result.data == DATA
    assert "3 empty rows" in result.notes
    assert "repeats in row 7" in result.notes


def test_a_second_table_is_named_and_can_be_chosen(read):
    content = HEADER + BODY + "\nStaff\nname,age\nAnn,31\nBo,45\n"
    result = read(content)
    assert result.data == DATA
    assert "--header-row 8" in result.warnings
    assert read(content, header_row=8).data == {"name": ["Ann", "Bo"], "age": [31, 45]}


def test_the_last_row_can_be_given(read):
    assert read(HEADER + BODY, last_row=3).data["city"] == ["Oslo", "Lima"]


def test_a_table_without_a_header_loses_no_row(read):
    result = read(BODY)
    assert (result.table.columns, result.table.height) == (["column_1", "column_2", "column_3", "column_4"], 4)
    assert "--header-row 1" in result.warnings
    assert read("a,b\nc,d\n", header_row=0).table.height == 2


@pytest.mark.parametrize(
    "header",
    [
        "country,2019,2020",
        "country,sales,2020",
        "country,2024-01-01,2024-02-01",
        "0,1,2",
        "#,a,b",
        "# name,a,b",
        "*,^a$,row",
    ],
)
def test_headers_that_look_like_something_else(read, header):
    result = read(f"{header}\nPeru,5,61\nChad,7,38\nFiji,1,12\n")
    assert (result.table.columns, result.table.height) == (header.split(","), 3)


def test_numbers_can_name_columns_when_they_form_a_scale(read):
    assert (
        read("sample,400.5,401.1,401.8,402.4,403.2\na,.1,.3,.2,.5,.1\nb,.2,.1,.4,.3,.2\n").table.columns[1] == "400.5"
    )


def test_blank_and_repeated_names(read):
    result = read(", a ,a,a_2,,empty\nx,1,2,3,,\ny,4,5,6,,\n")
    assert result.table.columns == ["column_1", "a", "a_3", "a_2", "empty"]
    assert "1 column with neither a name nor a value" in result.notes


@pytest.mark.parametrize("top", [",2023,,2024,\nteam,won,lost,won,lost\n", "team,2023,,2024,\n,won,lost,won,lost\n"])
def test_a_header_of_two_rows_is_joined(read, top):
    result = read(top + "Ants,3,1,8,5\nBees,2,2,7,9\nCats,6,4,1,3\n")
    assert result.table.columns == ["team", "2023 won", "2023 lost", "2024 won", "2024 lost"]
    assert result.table.height == 3


def test_a_survey_tool_s_second_header_row(read):
    result = read("id,Tea?,Milk?,Sugar?\n,Response,Response,Response\n1,Yes,No,No\n2,No,No,Yes\n")
    assert result.data["Tea?"] == ["Yes", "No"]


def test_row_names_from_r_get_a_column_of_their_own(read):
    result = read('"mpg","cyl"\n"Fiat",32.4,4\n"Volvo",21.4,6\n')
    assert result.data == {"column_1": ["Fiat", "Volvo"], "mpg": [32.4, 21.4], "cyl": [4, 6]}


def test_a_table_of_text_under_a_title(read):
    assert read("Staff,,\n\nname,team,town\nAnn,red,Oslo\nBo,,Lima\n").data["name"] == ["Ann", "Bo"]


def test_columns_lined_up_with_spaces_under_comments(read):
    content = "# Station 4\n#\n# Monthly means, in ppm\n# year month   mean\n1958   3  315.7\n1958   4  317.4\n"
    assert read(content).data == {"#year": [1958, 1958], "month": [3, 4], "mean": [315.7, 317.4]}


def test_a_header_of_three_rows(read):
    result = read("day,close,high\nticker,ABC,ABC\ndate,,\n2020-01-02,7.5,7.75\n2020-01-03,7.25,7.5\n2020-01-06,7,8\n")
    assert result.data["close"] == [7.5, 7.25, 7.0]
    assert "rows 2, 3" in result.notes


def test_a_table_far_below_empty_lines(read):
    assert read("\n" * 2_000 + HEADER + BODY).data == DATA


def test_numbers_like_years_under_a_row_of_gaps_are_no_header(read):
    table = {"key": ["k0", "k1", "k2", "k3"], "a": [None, 1800, 0, 0], "b": [None, 1801, 0, 0]}

    assert read("key,a,b\nk0,,\nk1,1800,1801\nk2,0,0\nk3,0,0\n").data == table
