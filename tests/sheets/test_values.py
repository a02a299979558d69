"""Ranges, typed input, rendering, appending and access: `spreadsheets.values` and its refusals."""

import pytest

from drive import mime
from tests.drive.cast import create
from tests.sheets.cast import ADA, BOB, EVE, Sheet, add_tab, grid, repeat, rows, set_tab
from tests.support.world import refusal

INVALID = (400, "INVALID_ARGUMENT")
SCOPES = "https://www.googleapis.com/auth/"


def test_ranges_resolve_against_the_grid(sheet):
    named = {"addNamedRange": {"namedRange": {"name": "Rates", "range": grid("B2:C3")}}}
    sheet.update(add_tab("Class Data"), add_tab("Q1"), named)
    resolved = {
        "A:B": "Sheet1!A1:B1000",
        "1:3": "Sheet1!A1:Z3",
        "A2:B": "Sheet1!A2:B1000",
        "B2:A1": "Sheet1!A1:B2",
        "R1C1:R2C2": "Sheet1!A1:B2",
        "A1:A1": "Sheet1!A1",
        "Sheet1": "Sheet1!A1:Z1000",
        "Class Data": "'Class Data'!A1:Z1000",
        "Rates": "Sheet1!B2:C3",
        "Q1": "Sheet1!Q1",
        "'Q1'": "'Q1'!A1:Z1000",
        "Y999:AB5000": "Sheet1!Y999:Z1000",
    }

    found = sheet.values.batchGet(spreadsheetId=sheet.id, ranges=list(resolved)).execute()["valueRanges"]

    assert [one["range"] for one in found] == list(resolved.values())


def test_a_bad_range_is_refused(sheet):
    for text in ("Nowhere", "Sheet1!", "A1:", "Sheet1!B", "A0", "A1:R2C2"):
        asked = sheet.values.batchGet(spreadsheetId=sheet.id, ranges=["A1", text])
        assert refusal(asked) == (*INVALID, f"Unable to parse range: {text}")
    message = "Range (Sheet1!A5000:B5001) exceeds grid limits. Max rows: 1000, max columns: 26"
    for asked in (sheet.reading("A5000:B5001"), sheet.writing("A5000:B5001", [[1]])):
        assert refusal(asked) == (*INVALID, message)
    assert sheet.clear("A999:B5000")["clearedRange"] == "Sheet1!A999:B1000"


def test_clearing_cannot_start_below_the_last_row(sheet):
    clearing = sheet.values.clear(spreadsheetId=sheet.id, range="C1001:D1002")

    message = "Range (Sheet1!C1001:D1002) exceeds grid limits. Max rows: 1000, max columns: 26"
    assert refusal(clearing) == (*INVALID, message)


def test_one_cell_is_an_anchor_and_any_other_range_a_bound(sheet):
    within = "Requested writing within range [Sheet1!A1:B1], but tried writing to"

    assert sheet.write("Z1000", [[1, 2], [3]])["updatedRange"] == "Sheet1!Z1000:AA1001"
    assert sheet.tab()["properties"]["gridProperties"] == {"rowCount": 1001, "columnCount": 27}
    assert refusal(sheet.writing("A1:B1", [[1, 2, 3]]))[2] == f"{within} column [C]"
    assert refusal(sheet.writing("A1:B1", [[1], [2]]))[2] == f"{within} row [2]"
    assert refusal(sheet.writing("A7:A7", [[1, 2]]))[:2] == INVALID


def test_a_bound_that_overhangs_the_grid_adds_rows_and_columns(sheet):
    assert sheet.write("Z1000:AA1001", [[1, 2], [3, 4]])["updatedCells"] == 4
    assert sheet.tab()["properties"]["gridProperties"] == {"rowCount": 1001, "columnCount": 27}


def test_the_longest_text_fits_in_a_cell_and_one_more_letter_does_not(sheet):
    longest = "🌿" * 25_000

    sheet.write("A1", [[longest]])

    assert sheet.read() == [[longest]]
    assert refusal(sheet.writing("A1", [[longest + "x"]]))[:2] == INVALID


def test_a_bad_write_changes_nothing(sheet):
    update = {"spreadsheetId": sheet.id, "range": "A1"}
    data = [{"range": "A1", "values": [[1]]}, {"range": "Nowhere!A1", "values": [[2]]}]
    batch = sheet.values.batchUpdate(spreadsheetId=sheet.id, body={"valueInputOption": "RAW", "data": data})
    other = sheet.values.update(
        **update, valueInputOption="RAW", body={"range": "Sheet1!A1", "values": [[1]]}
    )

    assert (
        refusal(sheet.values.update(**update, body={}))[2]
        == "'valueInputOption' is required but not specified"
    )
    assert refusal(other)[2] == "Request range[A1] does not match value's range[Sheet1!A1]"
    assert refusal(batch)[2] == "Invalid data[1]: Unable to parse range: Nowhere!A1"
    assert "maximum of 50000 characters" in refusal(sheet.writing("A1", [["🚀" * 25_001]]))[2]
    assert refusal(sheet.writing("A1", [[[1]]]))[:2] == INVALID
    assert sheet.read() == []


def test_a_null_skips_a_cell_and_an_empty_text_clears_it(sheet):
    sheet.write("A1", [["a", "b", "c", "d"]])

    answer = sheet.write("A1", [[None, "", "x", None]])

    assert (answer["updatedRange"], answer["updatedCells"]) == ("Sheet1!A1:C1", 2)
    assert sheet.read() == [["a", "", "x", "d"]]


def test_raw_input_keeps_its_json_type(sheet):
    sheet.write("A1", [["=1+1", "007", 7, True]], "RAW")

    assert sheet.read(option="UNFORMATTED_VALUE") == [["=1+1", "007", 7, True]]


TYPED = [
    ("1,234", 1234, "1,234", "#,##0"),
    ("$5.50", 5.5, "$5.50", '"$"#,##0.00'),
    ("5%", 0.05, "5%", "0%"),
    ("1e3", 1000, "1.00E+03", "0.00E+00"),
    ("(5)", -5, "-5", None),
    ("007", 7, "7", None),
    ("12,34", "12,34", "12,34", None),
    ("1234567890123456", "1234567890123456", "1234567890123456", None),
    ("2024-01-15", 45306, "2024-01-15", "yyyy-mm-dd"),
    ("1/15/24", 45306, "1/15/24", "m/d/yy"),
    ("Jan 15, 2024", 45306, "Jan 15, 2024", "mmm d, yyyy"),
    ("10:30 PM", 0.9375, "10:30 PM", "h:mm am/pm"),
    ("1/15", 46037, "1/15", "m/d"),
    ("1/15/30", 10973, "1/15/30", "m/d/yy"),
    ("2024-01-15T10:30", 45306.4375, "2024-01-15 10:30", "yyyy-mm-dd h:mm"),
    ("15.01.2024", "15.01.2024", "15.01.2024", None),
    ("+1+2", 3, "3", None),
    ("'007", "007", "007", None),
    ("tRue", True, "TRUE", None),
    ("#N/A", "#N/A", "#N/A", None),
]


def test_typed_input_gets_its_type_and_format(sheet):
    sheet.write("A1", [[text for text, *_ in TYPED]])

    [data] = sheet.get(includeGridData=True)["sheets"][0]["data"]
    cells, [values] = data["rowData"][0]["values"], sheet.read(option="UNFORMATTED_VALUE")
    patterns = [cell.get("userEnteredFormat", {}).get("numberFormat", {}).get("pattern") for cell in cells]
    found = zip(values, (cell["formattedValue"] for cell in cells), patterns, strict=True)
    assert list(found) == [wanted[1:] for wanted in TYPED]
    assert cells[-1]["effectiveValue"] == {"errorValue": {"type": "N_A"}}


def test_a_plus_sign_starts_a_formula_that_follows_its_input(sheet):
    sheet.write("A1", [[4, "+A1*2"]])

    sheet.write("A1", [[5]])

    assert sheet.read("B1") == [["10"]]
    assert "formulaValue" in sheet.cell("B1")["userEnteredValue"]


def test_the_render_options(sheet):
    sheet.write("A1", [["$5", "2024-01-15", "=A1*2", "true"]])

    assert sheet.read() == [["$5", "2024-01-15", "$10", "TRUE"]]
    assert sheet.read(option="UNFORMATTED_VALUE") == [[5, 45306, 10, True]]
    assert sheet.read("B1", "UNFORMATTED_VALUE", dateTimeRenderOption="FORMATTED_STRING") == [["2024-01-15"]]
    assert sheet.formulas() == [[5, 45306, "=A1*2", True]]
    assert sheet.read("A1:B2", majorDimension="COLUMNS") == [["$5"], ["2024-01-15"]]


def test_numbers_show_as_at_google(sheet):
    formats = {
        "D1": {"pattern": "0.00", "type": "NUMBER"},
        "E1": {"type": "DATE"},
        "F1": {"type": "CURRENCY"},
    }
    sheet.write("A1", [[1 / 3, 123456789012345, 1234567890123456, 2.675, 45306, 1234.5]])

    sheet.update(*(repeat(cell, userEnteredFormat={"numberFormat": one}) for cell, one in formats.items()))

    assert sheet.read() == [
        ["0.3333333333", "123456789012345", "1.23457E+15", "2.68", "1/15/2024", "$1,234.50"]
    ]


def test_a_tie_shows_the_larger_magnitude_whatever_its_sign(sheet):
    sheet.write("A1", [[0.125, -0.125, -2.675]])

    sheet.update(repeat("A1:C1", userEnteredFormat={"numberFormat": {"type": "NUMBER", "pattern": "0.00"}}))

    assert sheet.read() == [["0.13", "-0.13", "-2.68"]]


def test_append_finds_the_last_table(sheet):
    assert "tableRange" not in sheet.append("B2", [["first"]])
    sheet.write("D6", [[1, 2, 3, 4]] * 3)
    sheet.write("E10", [["below"]])

    answer = sheet.append("A1:D", [["a", "b", "c", "d"], [None, "over"]])

    assert (answer["tableRange"], answer["updates"]["updatedRange"]) == ("Sheet1!D6:G8", "Sheet1!D9:G10")
    assert sheet.read("B2") + sheet.read("E10") == [["first"], ["over"]]


def test_append_takes_the_right_one_of_two_tables_side_by_side(sheet):
    sheet.write("A1", [["pear", 1, None, "plum", 2]])

    answer = sheet.append("A:E", [["fig"]])

    assert (answer["tableRange"], answer["updates"]["updatedRange"]) == ("Sheet1!D1:E1", "Sheet1!D2")


def test_append_leaves_diagonal_neighbours_out_of_the_table(sheet):
    sheet.write("A1", [["x", None, None, "x"], [None, "pear", 1], ["x", None, None, "x"]])

    answer = sheet.append("B2", [["fig"]])

    assert (answer["tableRange"], answer["updates"]["updatedRange"]) == ("Sheet1!B2:C2", "Sheet1!B3")


def test_append_with_no_table_starts_at_the_top_left_of_its_range(sheet):
    assert sheet.append("C4:E9", [["fig"]])["updates"]["updatedRange"] == "Sheet1!C4"


def test_an_inserting_append_moves_other_columns_and_adds_a_row_despite_spare_ones(sheet):
    sheet.write("A1", [["pear"], [None, None, None, "aside"]])

    sheet.append("A1", [["fig"]], insertDataOption="INSERT_ROWS")

    assert sheet.read() == [["pear"], ["fig"], ["", "", "", "aside"]]
    assert sheet.tab()["properties"]["gridProperties"]["rowCount"] == 1001


def test_append_can_insert_rows_and_grows_the_grid(sheet):
    sheet.write("A1", [["a"], [], ["below"]])
    sheet.update(set_tab(fields="gridProperties.rowCount", gridProperties={"rowCount": 3}))

    sheet.append("A1", [["b"], ["c"]], insertDataOption="INSERT_ROWS")
    sheet.append("A5", [["end"]])

    assert sheet.read() == [["a"], ["b"], ["c"], [], ["below"], ["end"]]
    assert sheet.tab()["properties"]["gridProperties"]["rowCount"] == 6


def test_batches_write_read_and_clear(sheet):
    data = [
        {"range": "A1", "values": [[1, 2]]},
        {"range": "A2", "majorDimension": "COLUMNS", "values": [["=A1+B1", 4]]},
    ]
    body = {"valueInputOption": "USER_ENTERED", "data": data, "includeValuesInResponse": True}

    answer = sheet.values.batchUpdate(spreadsheetId=sheet.id, body=body).execute()
    cleared = sheet.values.batchClear(spreadsheetId=sheet.id, body={"ranges": ["B1", "3:3"]}).execute()

    assert (answer["totalUpdatedCells"], answer["responses"][1]["updatedData"]["values"]) == (4, [["3", "4"]])
    assert (cleared["clearedRanges"], sheet.read()) == (["Sheet1!B1", "Sheet1!A3:Z3"], [["1"], ["1"]])


def test_metadata_follows_its_row_and_data_filters_find_it(ledger):
    metadata = {"metadataKey": "k", "visibility": "DOCUMENT", "location": {"dimensionRange": rows(2, 3)}}
    [reply, _] = ledger.update(
        {"createDeveloperMetadata": {"developerMetadata": metadata}},
        {"insertDimension": {"range": rows(1, 2)}},
    )
    id = reply["createDeveloperMetadata"]["developerMetadata"]["metadataId"]
    lookup = {"developerMetadataLookup": {"metadataKey": "k"}}
    by_filter = {"spreadsheetId": "ledger", "body": {"dataFilters": [lookup]}}
    data = {"valueInputOption": "RAW", "data": [{"dataFilter": lookup, "values": [["Z-9"]]}]}

    found = ledger.api.developerMetadata().get(spreadsheetId="ledger", metadataId=id).execute()
    [match] = ledger.api.developerMetadata().search(**by_filter).execute()["matchedDeveloperMetadata"]
    assert (found["location"]["dimensionRange"]["startIndex"], match["developerMetadata"]) == (3, found)

    ledger.values.batchUpdateByDataFilter(spreadsheetId="ledger", body=data).execute()
    [read] = ledger.values.batchGetByDataFilter(**by_filter).execute()["valueRanges"]
    assert read["valueRange"]["values"][0][:2] == ["Z-9", "Birch"]
    assert len(ledger.api.getByDataFilter(**by_filter).execute()["sheets"]) == 1
    assert ledger.values.batchClearByDataFilter(**by_filter).execute()["clearedRanges"] == ["Ledger!A4:Z4"]

    renamed = {
        "dataFilters": [lookup],
        "developerMetadata": {"metadataValue": "v"},
        "fields": "metadataValue",
    }
    _, gone = ledger.update(
        {"updateDeveloperMetadata": renamed}, {"deleteDeveloperMetadata": {"dataFilter": lookup}}
    )
    assert gone["deleteDeveloperMetadata"]["deletedDeveloperMetadata"][0]["metadataValue"] == "v"
    assert ledger.api.developerMetadata().search(**by_filter).execute() == {}


@pytest.mark.parametrize(
    ("id", "wanted"),
    [
        ("nothing", (404, "NOT_FOUND", "Requested entity was not found.")),
        ("doc", (404, "NOT_FOUND", "Requested entity was not found.")),
        ("folder", (*INVALID, "Request contains an invalid argument.")),
        (
            "excel",
            (
                400,
                "FAILED_PRECONDITION",
                "This operation is not supported for this document. The document must not be an Office file.",
            ),
        ),
    ],
)
def test_an_id_of_another_kind_is_refused(world, id, wanted):
    assert refusal(Sheet(world, id).reading("A1")) == wanted


@pytest.mark.parametrize("content_type", ["application/pdf", mime.DOCX])
def test_an_upload_that_is_no_workbook_is_an_invalid_argument(world, content_type):
    upload = create(world.client("drive"), "Scan", b"scan", content_type)

    assert refusal(Sheet(world, upload).reading("A1")) == (*INVALID, "Request contains an invalid argument.")


def test_access_is_checked_ahead_of_the_range(world):
    denied = (403, "PERMISSION_DENIED", "The caller does not have permission")

    assert refusal(Sheet(world, "ledger", EVE).reading("Nowhere")) == denied
    assert refusal(Sheet(world, "ledger", BOB).writing("Nowhere", [[1]])) == denied
    assert Sheet(world, "ledger", BOB).read("A1") == [["Invoice"]]
    assert Sheet(world, "ledger", ADA).write("A9", [[1]])["updatedCells"] == 1


def test_scopes_are_honoured(world):
    narrow = [f"{SCOPES}spreadsheets.readonly"]
    path = "/v4/spreadsheets/ledger/values/A1"

    assert world.request("GET", path, scopes=narrow).status_code == 200
    assert "ACCESS_TOKEN_SCOPE_INSUFFICIENT" in world.request("POST", f"{path}:clear", scopes=narrow).text
    assert world.request("GET", "/drive/v3/files", scopes=narrow).status_code == 403
    assert world.request("GET", path, scopes=[f"{SCOPES}drive.file"]).status_code == 404


def test_the_scope_of_another_api_is_a_403(world):
    cells = world.request("GET", "/v4/spreadsheets/ledger", scopes=[f"{SCOPES}documents"])
    file = world.request("GET", "/drive/v3/files/ledger", scopes=[f"{SCOPES}spreadsheets"])

    assert (cells.status_code, file.status_code) == (403, 403)
    assert cells.json()["error"]["details"][0]["reason"] == "ACCESS_TOKEN_SCOPE_INSUFFICIENT"


def test_a_fork_and_its_world_keep_their_own_cells(ledger, world):
    ledger.write("C2", [[1]])
    fork = Sheet(world.fork(), "ledger")

    fork.write("C3", [[2]])
    ledger.write("C3", [[3]])

    assert (fork.read("Summary!B2"), ledger.read("Summary!B2")) == ([["$303.00"]], [["$304.00"]])
