"""The requests of `batchUpdate`, each by its effect."""

from tests.sheets.cast import ADA, SAM, Sheet, add_tab, delete, grid, insert, repeat, rows, set_tab, sort
from tests.support.world import refusal

PROTECTED = (
    "You are trying to edit a protected cell or object. "
    "Please contact the spreadsheet owner to remove protection if you need to edit."
)


def cells(*values):
    return [{"values": [{"userEnteredValue": {"numberValue": value}} for value in values]}]


def at(row, column):
    return {"sheetId": 0, "rowIndex": row, "columnIndex": column}


def test_one_bad_request_undoes_its_batch(sheet):
    assert refusal(sheet.updating(add_tab("New"), delete(0, 1, "ROWS", 123)))[2] == (
        "Invalid requests[1].deleteDimension: No grid with id: 123"
    )
    assert refusal(sheet.updating({}))[2] == "Invalid requests[0]: No request set."
    assert sheet.refused({"repeatCell": {"range": grid("A1"), "fields": ""}}) == (
        "At least one field must be listed in 'fields'. (Use '*' to indicate all fields.)"
    )
    assert len(sheet.get()["sheets"]) == 1


def test_what_is_not_emulated_is_named(sheet):
    locale = {"updateSpreadsheetProperties": {"properties": {"locale": "de_DE"}, "fields": "locale"}}
    for request, name in (({"addSlicer": {}}, "addSlicer"), (locale, "de_DE")):
        status, _, message = refusal(sheet.updating(request))
        assert (status, name in message) == (501, True)


def test_cells_are_written_only_inside_the_grid(sheet):
    def update(row, column, *values):
        return {
            "updateCells": {"start": at(row, column), "rows": cells(*values), "fields": "userEnteredValue"}
        }

    sheet.update(
        set_tab(fields="gridProperties.rowCount", gridProperties={"rowCount": 5}), update(4, 0, 1, 2)
    )
    assert sheet.refused(update(5, 0, 1)) == "GridCoordinate.rowIndex[5] is after last row in grid[4]"
    assert (
        sheet.refused(update(0, 25, 1, 2))
        == "Attempting to write column: 26, beyond the last requested column of: 25"
    )

    sheet.update({"appendCells": {"sheetId": 0, "rows": cells(3), "fields": "*"}})
    assert sheet.read("A5:B6") == [["1", "2"], ["3"]]


def test_tabs_keep_googles_rules(sheet, world):
    assert (
        sheet.refused(add_tab("sheet1"))
        == 'A sheet with the name "sheet1" already exists. Please enter another name.'
    )
    assert sheet.refused(add_tab("x" * 101)) == "The sheet name cannot be greater than 100 characters."
    assert sheet.refused({"deleteSheet": {"sheetId": 0}}) == "You can't remove all the sheets in a document."
    assert sheet.refused(add_tab("Huge", gridProperties={"rowCount": 1_000_000, "columnCount": 21})) == (
        "This action would increase the number of cells in the workbook above the limit of 20000000 cells."
    )
    named = sheet.api.create(body={"sheets": [{"properties": {"title": "Own"}}]}).execute()
    assert named["sheets"][0]["properties"]["sheetId"] != 0


def test_a_tab_is_copied_inside_its_file_and_to_another(ledger, sheet):
    ledger.update({"duplicateSheet": {"sourceSheetId": 0, "newSheetName": "May", "insertSheetIndex": 2}})
    ledger.write("May!C2", [[10]])
    body = {"destinationSpreadsheetId": sheet.id}
    copy = ledger.api.sheets().copyTo(spreadsheetId="ledger", sheetId=0, body=body).execute()

    assert ledger.read("May!E2") + ledger.read("Ledger!E2") == [["$11.00"], ["$132.00"]]
    assert (copy["title"], copy["index"]) == ("Copy of Ledger", 1)
    assert sheet.read("Copy of Ledger!C2:E2") == [["$120.00", "Open", "#NAME?"]]


def test_rows_and_columns_keep_googles_rules(sheet):
    sheet.update(delete(1, 1000))

    assert sheet.refused(delete(0, 1)) == "You can't delete all the rows on the sheet."
    assert sheet.refused(delete(1, 2)) == (
        "Cannot delete a row that doesn't exist. Tried to delete row index 1 but there are only 1 rows."
    )
    assert "inheritFromBefore" in sheet.refused(insert(1, 2))
    sheet.update(
        insert(1, 2, inheritFromBefore=True), {"appendDimension": {"dimension": "COLUMNS", "length": 2}}
    )
    assert sheet.tab()["properties"]["gridProperties"] == {"rowCount": 2, "columnCount": 28}


def test_references_follow_their_cells(sheet):
    sheet.write("A1", [[1, "=SUM(A1:A3)", "=A2", "=$A$3"], [2], [4]])

    sheet.update(insert(1, 2))
    assert sheet.formulas("B1:D1") == [["=SUM(A1:A4)", "=A3", "=$A$4"]]
    sheet.update(delete(2, 3))
    assert sheet.formulas("B1:D1") == [["=SUM(A1:A3)", "=#REF!", "=$A$3"]]
    sheet.update({"moveDimension": {"source": rows(0, 1, "COLUMNS"), "destinationIndex": 4}})
    assert sheet.formulas("A1:C1") == [["=SUM(D1:D3)", "=#REF!", "=$D$3"]]
    sheet.update({"cutPaste": {"source": grid("D1:D3"), "destination": at(4, 5)}})
    assert sheet.formulas("A1:C1") == [["=SUM(F5:F7)", "=#REF!", "=$F$7"]]
    sheet.update({"insertRange": {"range": grid("F6"), "shiftDimension": "ROWS"}})
    sheet.update({"deleteRange": {"range": grid("F1:F2"), "shiftDimension": "ROWS"}})
    assert sheet.formulas("A1") + sheet.read("A1:C1") == [["=SUM(F3:F6)"], ["5", "#REF!", "4"]]


def test_formulas_follow_tabs_and_names(ledger):
    [named] = ledger.get()["namedRanges"]
    rename = {"updateNamedRange": {"namedRange": named | {"name": "Vat"}, "fields": "name"}}

    ledger.update(set_tab(title="Open bills"), rename)
    assert ledger.formulas("Summary!B2") + ledger.formulas("E2") == [
        ["=SUM('Open bills'!C2:C)"],
        ["=C2*(1+Vat)"],
    ]
    ledger.update({"deleteNamedRange": {"namedRangeId": named["namedRangeId"]}})
    assert ledger.read("E2") == [["#NAME?"]]
    ledger.update({"deleteSheet": {"sheetId": 0}})
    assert ledger.cell("B2")["effectiveValue"]["errorValue"] == {
        "type": "REF",
        "message": "Unresolved sheet name 'Open bills'.",
    }
    ledger.update(add_tab("Open bills", sheetId=0))
    ledger.write("'Open bills'!C2", [[7]])
    assert ledger.read("Summary!B2") == [["#REF!"]]
    ledger.write("Summary!B2", ledger.formulas("Summary!B2"))
    assert ledger.read("Summary!B2") == [["7"]]


def test_sorting_takes_formulas_and_notes_along(ledger):
    ledger.update(sort("A2:E", 2))

    assert ledger.read("A2:A") == [["B-2"], ["A-1"], ["C-3"]]
    assert (ledger.formulas("E2"), ledger.read("E2")) == ([["=C2*(1+Tax)"]], [["$88.55"]])
    assert ledger.cell("A2")["note"] == "Disputed"


def test_protection_bars_all_but_the_owner_and_its_editors(ledger, world):
    ada, protected = Sheet(world, "ledger", ADA), {"range": grid("C:C"), "editors": {"users": [SAM]}}
    [reply] = ledger.update({"addProtectedRange": {"protectedRange": protected}})
    id = {"protectedRangeId": reply["addProtectedRange"]["protectedRange"]["protectedRangeId"]}

    assert refusal(ada.writing("C2", [[1]])) == (400, "INVALID_ARGUMENT", PROTECTED)
    for request in (
        delete(1, 2),
        sort("A2:E4", 2),
        {"deleteProtectedRange": id},
        {"deleteSheet": {"sheetId": 0}},
    ):
        assert ada.refused(request) == PROTECTED
    assert ada.write("B2", [["x", None, "y"]])["updatedCells"] == 2
    assert ledger.write("C2", [[1]])["updatedCells"] == 1

    change = {"protectedRange": id | {"editors": {"users": [ADA]}}, "fields": "editors"}
    ledger.update({"updateProtectedRange": change})
    assert ada.write("C2", [[2]])["updatedCells"] == 1
    ada.update({"deleteProtectedRange": id})
    assert "protectedRanges" not in ledger.tab()


def test_protection_that_names_no_editors_lets_a_writer_through(ledger, world):
    ledger.update({"addProtectedRange": {"protectedRange": {"range": grid("C:C")}}})

    assert Sheet(world, "ledger", ADA).write("C2", [[1]])["updatedCells"] == 1


def test_cells_come_only_when_they_are_asked_for(ledger):
    ledger.update(repeat("A1", userEnteredFormat={"backgroundColor": {"red": 0.9}}))

    assert "data" not in ledger.get(ranges="A1")["sheets"][0]
    masked = ledger.get(ranges="A1", fields="sheets.data.rowData.values.formattedValue")
    assert masked == {"sheets": [{"data": [{"rowData": [{"values": [{"formattedValue": "Invoice"}]}]}]}]}
    [data] = ledger.get(ranges="A1", includeGridData=True)["sheets"][0]["data"]
    assert (data["rowMetadata"], data["columnMetadata"]) == ([{"pixelSize": 21}], [{"pixelSize": 100}])
    assert ledger.cell("A1")["userEnteredFormat"]["backgroundColor"] == {"red": 0.8980392}


def test_borders_validation_merges_and_sizes(sheet):
    rule = {"condition": {"type": "ONE_OF_LIST", "values": [{"userEnteredValue": "a"}]}, "strict": True}
    hide = {"range": rows(1, 2), "properties": {"hiddenByUser": True}, "fields": "hiddenByUser"}
    sheet.write("A1", [["a long heading of a column", "lost"]])

    sheet.update(
        {"autoResizeDimensions": {"dimensions": rows(0, 1, "COLUMNS")}},
        {"mergeCells": {"range": grid("A1:B1"), "mergeType": "MERGE_ALL"}},
        {"updateBorders": {"range": grid("A1:B2"), "top": {"style": "SOLID"}}},
        {"setDataValidation": {"range": grid("C1"), "rule": rule}},
        {"updateDimensionProperties": hide},
    )

    [tab] = sheet.get(ranges="A1:C2", includeGridData=True)["sheets"]
    [data] = tab["data"]
    assert (len(tab["merges"]), sheet.read()) == (1, [["a long heading of a column"]])
    assert (data["rowMetadata"][1]["hiddenByUser"], data["columnMetadata"][0]["pixelSize"] > 100) == (
        True,
        True,
    )
    assert sheet.cell("A1")["userEnteredFormat"]["borders"]["top"]["style"] == "SOLID"
    assert sheet.cell("C1")["dataValidation"] == rule
    sheet.update({"unmergeCells": {"range": grid("A1:B1")}})
    assert "merges" not in sheet.tab()


def test_a_filter_hides_rows_from_a_subtotal_and_not_from_a_read(ledger):
    ledger.write("G1", [["=SUBTOTAL(9,C2:C4)"]])
    basic = {"range": grid("A1:E4"), "criteria": {"3": {"hiddenValues": ["Paid"]}}}

    ledger.update({"setBasicFilter": {"filter": basic}})
    assert (ledger.read("G1"), len(ledger.read("A:A"))) == ([["$420.00"]], 4)
    ledger.update({"clearBasicFilter": {"sheetId": 0}})
    assert ledger.read("G1") == [["$500.50"]]


def test_copying_filling_and_tidying(sheet):
    sheet.write("A1", [[1, "=A1*$A$2", "Jan", " a  b "], [3, None, None, "x,y"], [None, None, None, "x,y"]])

    replies = sheet.update(
        {"autoFill": {"range": grid("A1:A4")}},
        {"autoFill": {"range": grid("C1:C3")}},
        {"copyPaste": {"source": grid("B1"), "destination": grid("B2:B4")}},
        {"trimWhitespace": {"range": grid("D1")}},
        {"deleteDuplicates": {"range": grid("D1:D3")}},
        {"textToColumns": {"source": grid("D2"), "delimiterType": "COMMA"}},
        {"findReplace": {"find": "(a) (b)", "replacement": "$2$1", "searchByRegex": True, "allSheets": True}},
        {"pasteData": {"coordinate": at(3, 3), "data": "p;5%", "delimiter": ";"}},
    )

    assert sheet.read() == [
        ["1", "3", "Jan", "ba"],
        ["3", "9", "Feb", "x", "y"],
        ["5", "15", "Mar"],
        ["7", "21", "", "p", "5%"],
    ]
    assert replies[6]["findReplace"]["occurrencesChanged"] == 1
    sheet.update({"randomizeRange": {"range": grid("A1:A4")}})
    assert sorted(sheet.read("A1:A4")) == [["1"], ["3"], ["5"], ["7"]]


def test_charts_rules_bands_views_and_groups_are_stored_and_move(ledger):
    source = {"sourceRange": {"sources": [grid("C2:C4")]}}
    spec = {"title": "Costs", "pieChart": {"domain": source, "series": source}}
    rule = {"ranges": [grid("C2:C4")], "booleanRule": {"condition": {"type": "NOT_BLANK"}, "format": {}}}
    band = {"bandedRangeId": 2, "range": grid("A2:E4"), "rowProperties": {"firstBandColor": {"red": 1}}}
    overlay = {"overlayPosition": {"anchorCell": at(1, 7)}}
    ledger.update(
        {"addChart": {"chart": {"chartId": 1, "spec": spec, "position": overlay}}},
        {"addBanding": {"bandedRange": band}},
        {"addConditionalFormatRule": {"rule": rule}},
        {"addFilterView": {"filter": {"filterViewId": 3, "title": "Mine", "range": grid("A1:E4")}}},
        {"addDimensionGroup": {"range": rows(1, 3)}},
        {
            "updateDimensionGroup": {
                "dimensionGroup": {"range": rows(1, 3), "depth": 1, "collapsed": True},
                "fields": "collapsed",
            }
        },
        {"updateChartSpec": {"chartId": 1, "spec": spec | {"title": "Spend"}}},
        {
            "updateEmbeddedObjectPosition": {
                "objectId": 1,
                "newPosition": {"overlayPosition": {"widthPixels": 9}},
                "fields": "widthPixels",
            }
        },
        {"updateEmbeddedObjectBorder": {"objectId": 1, "border": {"color": {"red": 1}}, "fields": "color"}},
        {"updateBanding": {"bandedRange": band | {"range": grid("A2:B4")}, "fields": "range"}},
        {"updateConditionalFormatRule": {"index": 0, "rule": rule | {"ranges": [grid("D2:D4")]}}},
        {"updateFilterView": {"filter": {"filterViewId": 3, "title": "Ours"}, "fields": "title"}},
        {"duplicateFilterView": {"filterId": 3}},
        insert(2, 3),
    )

    tab = ledger.tab()
    [chart], [banded], [conditional], [group] = (
        tab[name] for name in ("charts", "bandedRanges", "conditionalFormats", "rowGroups")
    )
    ranges = [
        *chart["spec"]["pieChart"]["series"]["sourceRange"]["sources"],
        banded["range"],
        *conditional["ranges"],
    ]
    assert [(one["endRowIndex"], one["endColumnIndex"]) for one in ranges] == [(5, 3), (5, 2), (5, 4)]
    assert (chart["spec"]["title"], chart["position"]["overlayPosition"]["widthPixels"]) == ("Spend", 9)
    assert (chart["border"]["color"], group["collapsed"], group["range"]["endIndex"]) == ({"red": 1}, True, 4)
    assert [view["title"] for view in tab["filterViews"]] == ["Ours", "Copy of Ours"]

    ledger.update(
        {"deleteEmbeddedObject": {"objectId": 1}},
        {"deleteBanding": {"bandedRangeId": 2}},
        {"deleteConditionalFormatRule": {"index": 0}},
        {"deleteDimensionGroup": {"range": rows(1, 4)}},
        *({"deleteFilterView": {"filterId": view["filterViewId"]}} for view in tab["filterViews"]),
    )
    assert list(ledger.tab()) == ["properties"]


def test_the_title_is_the_files_name(ledger, world):
    ledger.update({"updateSpreadsheetProperties": {"properties": {"title": "Accounts"}, "fields": "title"}})

    assert world.client("drive").files().get(fileId="ledger").execute()["name"] == "Accounts"
