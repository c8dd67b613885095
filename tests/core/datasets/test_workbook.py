import datetime
import io

import openpyxl
import pytest

from sepset_core.errors import InvalidRequest, TooLarge
from tests.core.datasets.files import cells, read, text

ROWS = [["size", "smoker", "visits"], [1.75, "yes, daily", 0], [1 / 3, "no", 1], [None, "no", 1], [2, "no", 0]]


def workbook(corner=(1, 1), **sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row, values in enumerate(rows, corner[0]):
            for column, value in enumerate(values, corner[1]):
                sheet.cell(row, column, value)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("corner", [(1, 1), (3, 2)])
@pytest.mark.parametrize("title", [[], [["Survey"], []]])
def test_a_sheet_is_the_dataset_that_its_csv_is(corner, title):
    saved = text(ROWS, ";", lambda cell: "" if cell is None else str(cell))
    assert (
        read(workbook(corner, notes=[["Read me"], ["first"]], data=title + ROWS)).dataset.digest
        == read(saved).dataset.digest
    )


def test_cells_of_other_types():
    rows = [["ok", "day", "x"], [True, datetime.date(2020, 1, 2), 0.5], [False, None, "#N/A"]]
    assert cells(workbook(data=rows)) == {"ok": ["TRUE", "FALSE"], "day": ["2020-01-02", None], "x": [0.5, None]}


def test_numbers_that_were_typed_as_text_may_have_a_decimal_comma():
    assert cells(workbook(data=[["x", "y"], ["1.234,5", 1.234], [2.5, "0,5"]])) == {
        "x": [1234.5, 2.5],
        "y": [1.234, 0.5],
    }


def test_a_formulas_error_is_refused_at_its_row():
    with pytest.raises(InvalidRequest, match="Row 8 has '#DIV/0!'"):
        read(workbook((3, 2), data=[*ROWS, ["#DIV/0!", "no", 1]]))


def test_a_stray_cell_in_the_far_corner_is_refused_before_the_sheet_is_loaded():
    book, file = openpyxl.load_workbook(io.BytesIO(workbook(data=ROWS))), io.BytesIO()
    book["data"]["XFD1048576"] = "x"
    book.save(file)
    with pytest.raises(TooLarge, match="cells in a sheet"):
        read(file.getvalue())


def test_one_of_several_sheets_must_be_chosen():
    content = workbook(spring=ROWS, autumn=ROWS[:3])
    assert read(content, sheet="autumn").dataset.rows == 2
    with pytest.raises(InvalidRequest, match="'spring', 'autumn'; choose one with 'sheet'"):
        read(content)
    with pytest.raises(InvalidRequest, match="no sheet 'winter'"):
        read(content, sheet="winter")
