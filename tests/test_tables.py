import csv
import io
import math
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazenote.errors import BadInput
from gazenote.label_tables import match_labels, read_label_table
from gazenote.tables import has_columns, read_batches, read_header, read_table

COLUMNS = ["fixation_id", "x_px", "aoi"]


def read(content, columns=COLUMNS, max_rows=100):
    data = content if isinstance(content, bytes) else content.encode()
    return read_table(io.BytesIO(data), "t.csv", columns, max_rows=max_rows)


def numbers(*cells, delimiter=";"):
    table = read(f"n{delimiter}x\n" + "".join(f'1{delimiter}"{cell}"\n' for cell in cells), ["n", "x"])
    return table.with_decimal_points("x").numbers("x")


@pytest.mark.parametrize(
    "content",
    [
        'fixation_id,x_px,aoi\n1,1.5,"cup, ""big"""\n2,20,\n',
        '\ufefffixation_id;x_px;aoi\r\n1;1,5;"cup, ""big"""\r\n2;20;\r\n',
        'fixation_id\tx_px\taoi\r1\t1,5\tcup, "big"\r2\t20',
        'Fixation ID, X (px), AOI\n 1 , 1.5, "cup, ""big"""\n2, 20,  \n',
        'sep=;\nStudy "one, two;;\n\nfixation_id;x_px;aoi\n;;\n1;1.5;cup, "big"\n\n2;20;\n;;\n',
        'note,aoi,x_px,fixation_id,\n"two\nlines","cup, ""big""","1,5",1,\n,,20,2,,,\n',
        'fixation_id,x_px,aoi\n1,1.5,"cup, ""big"""\nfixation_id,x_px,aoi\n2,20,\n',
        'fixation_id,x_px,aoi\n1.0,1.5,"cup, ""big"""\n2.0,20,\n',
    ],
    ids=["clean", "Excel", "tabs", "typed", "title and empty rows", "extra columns", "joined files", "data frame"],
)
def test_files_as_people_save_them_give_the_same_result(content):
    table = read(content).with_decimal_points("x_px")

    assert table.columns == {"fixation_id": ["1", "2"], "x_px": ["1.5", "20"], "aoi": ['cup, "big"', ""]}


def test_rows_are_numbered_as_in_a_spreadsheet():
    table = read('Title\nfixation_id,x_px,aoi\n1,1,"two\nlines"\n\n2,2,b\n')

    assert table.row_numbers == [3, 5]
    assert str(table.problem(1, "no such fixation.")) == "t.csv, row 5: no such fixation."


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n \n", "t.csv is empty. It needs the columns fixation_id, x_px, aoi"),
        ("Title\nfixation_id;x;aoi\n", "t.csv, row 2: the header has no column x_px"),
        ("fixation_id,x_px,aoi,AOI\n", "row 1: two columns are named aoi"),
        ("fixation_id,x_px,aoi\n1,1,5,cup\n", "row 2: 4 cells, but the header has 3"),
        ('fixation_id,x_px,aoi\n1,1,a\n2,1,"cup\n3,1,b\n', "row 3: a quotation mark is not closed"),
        ("fixation_id,x_px,aoi\n1,1,Tür\n".encode("cp1252"), "t.csv is not UTF-8 text"),
        ("fixation_id,x_px,aoi\n".encode("utf-16"), "t.csv is not UTF-8 text"),
        ("fixation_id,x_px,aoi\n1,1,a\0\n", "t.csv is not a text table"),
        ("x" * 2_000_000, "t.csv is not a text table"),
        ("fixation_id,x_px,aoi\n" + "1,1,a\n" * 101, "more than 100 rows"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_faulty_file_gets_a_message_with_its_cause(content, message):
    with pytest.raises(BadInput, match=message):
        read(content)


@pytest.mark.parametrize(
    ("cells", "delimiter", "expected"),
    [
        (["1.234"], ",", [1.234]),
        (["1.234", "0,5"], ";", [1234, 0.5]),
        (["1,234", "0,5"], ";", [1.234, 0.5]),
        (["1,234", "0.5"], ",", [1234, 0.5]),
        (["1.234", "0,5"], "\t", [1234, 0.5]),
        (["1.234,5", "1\xa0234,5", "1'234,5", "−2,5E-1"], ";", [1234.5, 1234.5, 1234.5, -0.25]),
    ],
)
def test_a_tables_other_numbers_tell_decimal_marks_from_thousands_marks(cells, delimiter, expected):
    assert numbers(*cells, delimiter=delimiter) == expected


@pytest.mark.parametrize("cells", [["1.234", "7"], ["1,234"], ["1,234", "0,5", "0.5"]])
def test_an_ambiguous_number_is_not_guessed(cells):
    with pytest.raises(BadInput, match=r"row 2: x is '1[.,]234', which can mean"):
        numbers(*cells)


@pytest.mark.parametrize("cell", ["", "nan", "inf", "1e999", "1_0", "12 px", "-", ",", "1,2,3", "5.124.073.178.160"])
def test_what_is_not_a_finite_number_is_refused(cell):
    with pytest.raises(BadInput, match=r"row 3: x is .*, but must be a number"):
        numbers("1", cell)


def test_numbers_can_be_allowed_to_be_missing():
    values = read("n,x\n1,\n2,NaN\n3,4\n", ["x"]).numbers("x", allow_missing=True)

    assert list(map(math.isnan, values)) == [True, True, False]


def test_an_optional_column_is_read_where_the_table_has_it():
    def columns(content):
        return read_table(io.BytesIO(content), "t.csv", ["n"], optional=["source"], max_rows=5).columns

    assert columns(b"n\n1\n") == {"n": ["1"]}
    assert columns(b"Source;n\nbulk;1\n") == {"n": ["1"], "source": ["bulk"]}
    with pytest.raises(BadInput, match="two columns are named source"):
        columns(b"source,n,source\n")


def test_batches_hold_every_row_once_and_the_file_stays_open():
    file = io.BytesIO(b"n\n1\n2\n3\n4\n5\n")
    batches = read_batches(file, "t.csv", ["n"], max_rows=5, batch_rows=2)

    assert [batch.columns["n"] for batch in batches] == [["1", "2"], ["3", "4"], ["5"]]
    assert not file.closed


@pytest.mark.parametrize(("content", "expected"), [(b"Title\nA;B\n", True), (b"a,c\n", False), (b"\xff", False)])
def test_peeking_at_a_header(content, expected):
    assert has_columns(io.BytesIO(content), ["a", "b"]) == expected


@given(
    st.lists(st.tuples(st.floats(allow_nan=False, allow_infinity=False), st.text(',;\t"\r\n aé=')), max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from(".,"),
)
def test_whatever_a_spreadsheet_writes_is_read_back(rows, delimiter, mark):
    rows = [(0.5, "a"), *rows]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([COLUMNS, *((1, str(x).replace(".", mark), a) for x, a in rows)])
    table = read(text.getvalue()).with_decimal_points("x_px")

    assert list(zip(table.numbers("x_px"), table.columns["aoi"], strict=True)) == [(x, a.strip()) for x, a in rows]


@given(st.sampled_from([b"", b"fixation_id;x_px;aoi\n"]), st.binary() | st.text('1.,;e-"\r\n ').map(str.encode))
def test_any_bytes_give_finite_numbers_or_a_message(header, rest):
    try:
        outcome = read(header + rest).with_decimal_points("x_px").numbers("x_px")
    except BadInput as error:
        outcome = str(error)
    assert outcome.startswith("t.csv") if isinstance(outcome, str) else all(map(math.isfinite, outcome))


@given(
    st.lists(st.lists(st.sampled_from(["1", "", " é ", "b", "a", "\xa0", "x\ny", '"']), max_size=3), max_size=12),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.integers(1, 40),
    st.booleans(),
)
def test_rows_and_their_numbers_are_the_same_wherever_a_block_ends(rows, line_end, block_size, is_padded):
    rows = [row + [""] * (3 - len(row)) * is_padded for row in rows]
    quote = {"x\ny": '"x\ny"', '"': '""""'}.get
    text = "".join(",".join(map(quote, row, row)) + line_end for row in [["a", "b", ""], *rows])
    with patch("gazenote.tables.rows._BLOCK_CHARACTERS", block_size):
        table = read(text, ["b", "a"])
    stripped = {n: [cell.strip() for cell in [*row, "", ""]] for n, row in enumerate(rows, 2) if row != ["a", "b", ""]}

    assert list(zip(table.row_numbers, table.columns["a"], table.columns["b"], strict=True)) == [
        (number, *cells[:2]) for number, cells in stripped.items() if any(cells)
    ]


@given(st.lists(st.from_regex(r"[+-]?[0-9]{1,25}(\.[0-9]{0,25})?(e-?[0-9]{1,2})?", fullmatch=True), min_size=1))
def test_numbers_are_exactly_pythons(cells):
    assert numbers(*cells, delimiter=",") == list(map(float, cells))


def test_later_batches_follow_the_decimal_mark_of_earlier_ones():
    batches = read_batches(io.BytesIO(b"n;x\n1;0,5\n2;1,234\n3;1.234\n"), "t.csv", ["x"], max_rows=9, batch_rows=1)

    assert [batch.with_decimal_points("x").numbers("x") for batch in batches] == [[0.5], [1.234], [1234], []]


def test_a_missing_number_does_not_make_a_decimal_point_ambiguous():
    table = read("n\tx\n1\t1.234\n2\t-\n3\tna\n", ["n", "x"]).with_decimal_points("x")

    assert table.numbers("x", allow_missing=True)[0] == 1.234


def test_a_column_is_found_with_its_unit():
    header = read_header(io.BytesIO("Time study\nTime (µs);Size [pt];Sizes\n".encode()), "t.csv", ["time", "size"])

    assert (header.with_unit("time", ["ms", "μs"]), header.with_unit("speed", ["ms"])) == (("Time (µs)", "μs"), None)
    with pytest.raises(BadInput, match=r"row 2: the column 'Size \[pt\]' has no unit that gazenote knows. It knows px"):
        header.with_unit("size", ["px", ""])


def test_a_known_aoi_is_found_however_it_was_typed():
    table = read_label_table(
        io.BytesIO("recording;fixation_id;aoi\na;1;Cup.\na;２;ｃｕｐ\na;3;etc.\n".encode()), "t.csv"
    )

    assert [label.aoi for label in match_labels(table, {"a": "123"}, ["cup"])] == ["cup", "cup", "etc."]
