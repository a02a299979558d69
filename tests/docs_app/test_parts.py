"""Tabs, headers, footnotes, breaks, images and named ranges."""

from tests.docs_app.cast import delete, insert, place, points, replace, span, table, text_of, text_style

IMAGE = "https://example.com/logo.png"


def add_tab(doc, **properties):
    return doc.update({"addDocumentTab": {"tabProperties": properties}})[0]["addDocumentTab"]["tabProperties"]


def outline(tabs):
    return [(tab["tabProperties"]["title"], outline(tab.get("childTabs", ()))) for tab in tabs]


def ranges(doc, name):
    found = doc.get().get("namedRanges", {}).get(name, {"namedRanges": []})["namedRanges"]
    return [(one["startIndex"], one["endIndex"]) for named in found for one in named["ranges"]]


def test_tabs_are_read_only_when_asked_for_and_have_their_own_indexes(doc):
    second = add_tab(doc, title="Second")
    doc.update(insert("one", 1), insert("two", 1, tabId=second["tabId"]))

    plain, tabbed = doc.get(), doc.get(includeTabsContent=True)

    assert ("tabs" in plain, "body" in tabbed) == (False, False)
    assert text_of(plain["body"]["content"]) == "one\n"
    assert [tab["tabProperties"] for tab in tabbed["tabs"]] == [
        {"tabId": "t.0", "title": "Tab 1", "index": 0},
        second,
    ]
    assert (second["tabId"][:2], second["index"]) == ("t.", 1)
    assert text_of(tabbed["tabs"][1]["documentTab"]["body"]["content"]) == "two\n"
    assert len(doc.get(fields="tabs.tabProperties")["tabs"]) == 2
    assert doc.refused(insert("x", 1, tabId="t.9")) == "Cannot apply request to an invalid tab ID."


def test_tabs_nest_three_deep_move_and_go_with_their_parent(doc):
    child = add_tab(doc, title="Child", parentTabId="t.0")["tabId"]
    last = add_tab(doc, title="Last", parentTabId=child)["tabId"]
    add_tab(doc, title="First", index=0)

    def moving(tab_id, parent):
        properties = {"tabId": tab_id, "parentTabId": parent}
        return {"updateDocumentTabProperties": {"tabProperties": properties, "fields": "parentTabId"}}

    assert "3 levels" in doc.refused({"addDocumentTab": {"tabProperties": {"parentTabId": last}}})
    assert "50" in doc.refused({"addDocumentTab": {"tabProperties": {"title": "😀" * 26}}})
    assert doc.refused(moving("t.0", last)) == "A tab cannot be moved into itself."
    doc.update(moving(last, ""), {"deleteTab": {"tabId": "t.0"}})
    assert outline(doc.get(includeTabsContent=True)["tabs"]) == [("First", []), ("Last", [])]
    doc.update({"deleteTab": {"tabId": last}})
    only = doc.get(includeTabsContent=True)["tabs"][0]["tabProperties"]["tabId"]
    assert doc.refused({"deleteTab": {"tabId": only}}) == "Cannot delete the only tab of a document."


def test_a_new_tab_may_have_a_title_of_the_full_length(doc):
    assert add_tab(doc, title="🌿" * 25)["title"] == "🌿" * 25


def test_headers_and_footers_count_from_0_and_belong_to_a_section(doc):
    doc.update({"insertSectionBreak": {"sectionType": "NEXT_PAGE", **place(1)}})
    header, footer = doc.update(
        {"createHeader": {"type": "DEFAULT"}},
        {"createFooter": {"type": "DEFAULT", "sectionBreakLocation": {"index": 2}}},
    )
    header_id, footer_id = header["createHeader"]["headerId"], footer["createFooter"]["footerId"]
    doc.update(insert("Draft", 0, segmentId=header_id))

    found = doc.get()
    [paragraph] = found["headers"][header_id]["content"]
    assert (header_id[:4], "startIndex" in paragraph, paragraph["endIndex"]) == ("kix.", False, 6)
    assert found["documentStyle"]["defaultHeaderId"] == header_id
    assert found["body"]["content"][2]["sectionBreak"]["sectionStyle"]["defaultFooterId"] == footer_id
    assert doc.refused({"createHeader": {"type": "DEFAULT"}}) == "Default header already exists."
    doc.update({"deleteHeader": {"headerId": header_id}}, {"deleteFooter": {"footerId": footer_id}})
    assert "kix." not in str(doc.get())


def test_a_footer_takes_text_at_0_and_a_replacement_reaches_it(doc):
    footer_id = doc.update({"createFooter": {"type": "DEFAULT"}})[0]["createFooter"]["footerId"]

    doc.update(insert("Draft", 0, segmentId=footer_id), replace("Draft", "Signed"))

    [paragraph] = content = doc.get()["footers"][footer_id]["content"]
    assert (text_of(content), "startIndex" in paragraph, paragraph["endIndex"]) == ("Signed\n", False, 7)


def test_a_page_break_brings_a_newline_and_stays_out_of_tables(doc):
    doc.update(insert("ab"), {"insertPageBreak": place(2)}, table(1, 1))

    assert doc.text() == "a\ufffc\nb\n\n"
    assert "pageBreak" in doc.paragraphs()[0]["elements"][1]
    assert "inside a table" in doc.refused({"insertPageBreak": place(9)})


def test_footnotes_are_numbered_in_order_and_go_with_their_mark(doc):
    second, first = (
        reply["createFootnote"]["footnoteId"] for reply in doc.update(*[{"createFootnote": place(1)}] * 2)
    )

    marks = [element["footnoteReference"] for element in doc.paragraphs()[0]["elements"][:2]]
    assert [(mark["footnoteId"], mark["footnoteNumber"]) for mark in marks] == [(first, "1"), (second, "2")]
    [element] = doc.get()["footnotes"][first]["content"][0]["paragraph"]["elements"]
    assert element == {"endIndex": 2, "textRun": {"content": " \n", "textStyle": {"fontSize": points(10)}}}
    doc.update(delete(1, 2))
    assert list(doc.get()["footnotes"]) == [second]


def test_an_image_keeps_its_address_and_size(doc):
    size = {"width": points(50), "height": points(20)}
    [reply] = doc.update({"insertInlineImage": {"uri": IMAGE, "objectSize": size, **place()}})
    image_id = reply["insertInlineImage"]["objectId"]

    def image():
        found = doc.get()["inlineObjects"][image_id]["inlineObjectProperties"]["embeddedObject"]
        return found["imageProperties"]["sourceUri"], found["size"]

    assert image() == (IMAGE, size)
    doc.update({"replaceImage": {"imageObjectId": image_id, "uri": IMAGE + "?2"}})
    assert image() == (IMAGE + "?2", size)
    assert "http://" in doc.refused({"insertInlineImage": {"uri": "logo.png", **place()}})
    doc.update(delete(1, 2))
    assert "inlineObjects" not in doc.get()


def test_a_named_range_moves_with_its_text_and_can_be_filled_again(doc):
    doc.update(insert("Dear NAME,"), {"createNamedRange": {"name": "who", **span(6, 10)}})

    doc.update(insert("!", 10), insert("-", 8), insert("My ", 1))
    assert ranges(doc, "who") == [(9, 14)]
    assert doc.runs() == [("My Dear NA-ME!,\n", {})]
    for name in ("Ada Novak", "Bob"):
        doc.update({"replaceNamedRangeContent": {"namedRangeName": "who", "text": name}})
    assert (doc.text(), ranges(doc, "who")) == ("My Dear Bob!,\n", [(9, 12)])
    doc.update({"deleteNamedRange": {"name": "who"}})
    assert ranges(doc, "who") == []
    assert "was not found" in doc.refused(
        {"replaceNamedRangeContent": {"namedRangeId": "kix.x", "text": "a"}}
    )


def test_footnotes_images_and_named_ranges_get_googles_id_prefix(doc):
    note, image, named = doc.update(
        {"createFootnote": place()},
        {"insertInlineImage": {"uri": IMAGE, **place()}},
        {"createNamedRange": {"name": "both", **span(1, 3)}},
    )

    assert note["createFootnote"]["footnoteId"].startswith("kix.")
    assert image["insertInlineImage"]["objectId"].startswith("kix.")
    assert named["createNamedRange"]["namedRangeId"].startswith("kix.")


def test_pages_sections_and_named_styles_take_styles(doc):
    bold = {"namedStyleType": "NORMAL_TEXT", "textStyle": {"bold": True}}
    doc.update(
        {"insertSectionBreak": {"sectionType": "CONTINUOUS", **place(1)}},
        {"updateDocumentStyle": {"documentStyle": {"marginTop": points(20)}, "fields": "marginTop"}},
        {
            "updateSectionStyle": {
                **span(3, 4),
                "sectionStyle": {"marginLeft": points(9)},
                "fields": "marginLeft",
            }
        },
        {"updateNamedStyle": {"namedStyle": bold, "fields": "namedStyleType,textStyle.bold"}},
        text_style(1, 2, bold=False),
    )

    found = doc.get()
    sections = [
        one["sectionBreak"]["sectionStyle"] for one in found["body"]["content"] if "sectionBreak" in one
    ]
    assert [found["documentStyle"][name] for name in ("marginTop", "marginLeft")] == [points(20), points(72)]
    assert [section.get("marginLeft") for section in sections] == [None, points(9)]
    assert found["namedStyles"]["styles"][0]["textStyle"]["bold"] is True
    assert doc.runs()[0] == ("\n", {"bold": False})
