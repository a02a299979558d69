"""Text and its styles, as Google is recorded and reported to treat them."""

import pytest

from tests.docs_app.cast import (
    bullets,
    delete,
    heading,
    insert,
    paragraph_style,
    place,
    points,
    replace,
    span,
    table,
    text_style,
)

NORMAL = {"namedStyleType": "NORMAL_TEXT", "direction": "LEFT_TO_RIGHT"}
NOT_IN_PARAGRAPH = (
    "The insertion index must be inside the bounds of an existing paragraph. "
    "You can still create new paragraphs by inserting newlines."
)
BAD_DELETION = "Invalid deletion range. Cannot delete the requested range."
LINK = {"url": "https://example.com"}


def test_a_new_document_is_a_section_break_and_a_newline(doc):
    made = doc.api.create(body={"title": "T", "tabs": [{"tabProperties": {"title": "Ignored"}}]}).execute()

    section = {
        "columnSeparatorStyle": "NONE",
        "contentDirection": "LEFT_TO_RIGHT",
        "sectionType": "CONTINUOUS",
    }
    run = {"startIndex": 1, "endIndex": 2, "textRun": {"content": "\n", "textStyle": {}}}
    assert (
        made["body"]["content"]
        == doc.content()
        == [
            {"endIndex": 1, "sectionBreak": {"sectionStyle": section}},
            {"startIndex": 1, "endIndex": 2, "paragraph": {"elements": [run], "paragraphStyle": NORMAL}},
        ]
    )
    assert [tab["tabProperties"]["title"] for tab in made["tabs"]] == ["Tab 1"]
    assert made["documentStyle"] == {
        "background": {"color": {}},
        "pageNumberStart": 1,
        **dict.fromkeys(("marginTop", "marginBottom", "marginLeft", "marginRight"), points(72)),
        **dict.fromkeys(("marginHeader", "marginFooter"), points(36)),
        "pageSize": {"width": points(612), "height": points(792)},
        "useCustomHeaderFooterMargins": True,
        "documentFormat": {"documentMode": "PAGES"},
    }


def test_named_styles_have_googles_sizes_and_greys(doc):
    def facts(style):
        text, paragraph = style["textStyle"], style["paragraphStyle"]
        spaces = [paragraph[name].get("magnitude", 0) for name in ("spaceAbove", "spaceBelow")]
        grey = text.get("foregroundColor", {}).get("color", {}).get("rgbColor", {}).get("red")
        assert not text.get("bold")
        return (
            text["fontSize"]["magnitude"],
            *spaces,
            grey,
            paragraph["keepWithNext"],
            bool(text.get("italic")),
        )

    assert {style["namedStyleType"]: facts(style) for style in doc.get()["namedStyles"]["styles"]} == {
        "NORMAL_TEXT": (11, 0, 0, None, False, False),
        "HEADING_1": (20, 20, 6, None, True, False),
        "HEADING_2": (16, 18, 6, None, True, False),
        "HEADING_3": (14, 16, 4, 0.2627451, True, False),
        "HEADING_4": (12, 14, 4, 0.4, True, False),
        "HEADING_5": (11, 12, 4, 0.4, True, False),
        "HEADING_6": (11, 12, 4, 0.4, True, True),
        "TITLE": (26, 0, 3, None, True, False),
        "SUBTITLE": (15, 0, 16, 0.4, True, False),
    }


def test_normal_text_has_googles_font_and_spacing_and_alone_may_split_across_pages(doc):
    styles = {style["namedStyleType"]: style for style in doc.get()["namedStyles"]["styles"]}

    normal = styles.pop("NORMAL_TEXT")

    text, paragraph = normal["textStyle"], normal["paragraphStyle"]
    assert text["weightedFontFamily"] == {"fontFamily": "Arial", "weight": 400}
    assert text["foregroundColor"] == {"color": {"rgbColor": {}}}
    names = ("alignment", "lineSpacing", "spacingMode", "keepLinesTogether")
    assert [paragraph[name] for name in names] == ["START", 115, "COLLAPSE_LISTS", False]
    assert {style["paragraphStyle"]["keepLinesTogether"] for style in styles.values()} == {True}


def test_indexes_are_utf_16_units_and_follow_each_request(doc):
    image = {"insertInlineImage": {"uri": "https://example.com/a.png", **place(4)}}

    doc.update(insert("a😀b", 1), image, insert("!", 5), insert("\x01c\ue000\r"))

    assert doc.text() == "a😀\ufffc!bc\n"
    assert [element["endIndex"] for element in doc.paragraphs()[0]["elements"]] == [4, 5, 9]


def test_text_goes_only_inside_a_paragraph(doc):
    doc.update(insert("abc"))
    assert (
        doc.refused(insert("x", 9)) == "Index 9 must be less than the end index of the referenced segment, 5."
    )
    assert (
        doc.refused(insert("x", 5)) == "Index 5 must be less than the end index of the referenced segment, 5."
    )

    doc.update(table(1, 1))

    assert {doc.refused(insert("x", index)) for index in (0, 5, 6, 7, 9)} == {NOT_IN_PARAGRAPH}


def test_text_cannot_be_empty_or_go_inside_a_character(doc):
    doc.update(insert("😀e\u0301👩\u200d🔬"))

    assert doc.refused(insert("", 1)) == "Insert text requests must specify text to insert."
    assert {doc.refused(insert("x", index)) for index in (2, 4, 7, 8)} == {
        "The insertion index cannot be within a grapheme cluster."
    }
    doc.update(insert("x", 5), insert("y", 3))
    assert doc.text() == "😀ye\u0301x👩\u200d🔬\n"


def test_new_text_takes_the_style_before_it_or_at_a_start_the_one_after(doc):
    doc.update(insert("ab"), text_style(1, 2, bold=True), text_style(2, 3, italic=True))

    doc.update(insert("2", 2), insert("1", 1))

    assert doc.runs() == [("1a2", {"bold": True}), ("b", {"italic": True}), ("\n", {})]


def test_a_link_grows_only_from_inside_and_never_holds_a_newline(doc):
    doc.update(insert("ab\ncd"), text_style(1, 5, link=LINK))

    doc.update(insert(">", 3), insert("-", 2), insert("<", 1))

    assert [(text, "link" in style) for text, style in doc.runs() if text != "\n"] == [
        ("<", False),
        ("a-b", True),
        (">\n", False),
        ("c", True),
        ("d\n", False),
    ]
    assert doc.runs()[1][1]["underline"]


def test_a_new_link_redirects_the_one_that_it_overlaps_and_removing_it_restores_the_look(doc):
    other = {"url": "https://example.org"}
    doc.update(insert("abcd"), text_style(1, 4, link=LINK), text_style(3, 5, link=other))
    assert [(text, style.get("link")) for text, style in doc.runs()] == [("abcd", other), ("\n", None)]

    doc.update(text_style(1, 5, "link"))

    assert doc.runs() == [("abcd\n", {})]


def test_a_newline_copies_the_style_and_bullet_and_each_heading_has_its_own_id(doc):
    doc.update(insert("Title"), heading(1, 2), bullets(1, 2))
    [before] = doc.paragraphs()

    doc.update(insert("\nBody"))

    first, second = doc.paragraphs()
    assert second["paragraphStyle"]["namedStyleType"] == "HEADING_1"
    assert first["bullet"] == second["bullet"]
    assert first["paragraphStyle"]["headingId"] == before["paragraphStyle"]["headingId"]
    assert first["paragraphStyle"]["headingId"] != second["paragraphStyle"]["headingId"]
    assert second["paragraphStyle"]["headingId"].startswith("h.")


@pytest.mark.parametrize(
    ("start", "end", "message"),
    [
        (1, 17, "The range cannot include the newline character at the end of the segment."),
        (1, 18, "Index 18 must be less than the end index of the referenced segment, 17."),
        (3, 3, "The range should not be empty."),
        (0, 1, "Cannot operate on the first section break in the document."),
        (1, 2, BAD_DELETION),  # Half an emoji.
        (3, 4, BAD_DELETION),  # The newline before a table.
        (4, 9, BAD_DELETION),  # Part of a table.
        (5, 10, BAD_DELETION),  # A row.
        (7, 8, BAD_DELETION),  # A cell's last newline.
    ],
)
def test_refused_deletions(doc, start, end, message):
    doc.update(insert("😀"), table(2, 2))

    assert doc.refused(delete(start, end)) == message


def test_a_whole_table_can_be_deleted_with_the_text_around_it(doc):
    doc.update(insert("ab"), table(2, 2), insert("cd"), delete(2, 17))

    assert doc.text() == "ad\n"
    assert len(doc.content()) == 2


@pytest.mark.parametrize(("start", "style"), [(2, "HEADING_1"), (1, "HEADING_2")])
def test_joined_paragraphs_have_the_first_style_unless_the_first_went_whole(doc, start, style):
    doc.update(insert("ab\ncd"), heading(1, 2), heading(4, 5, 2), delete(start, 5))

    [paragraph] = doc.paragraphs()
    assert paragraph["paragraphStyle"]["namedStyleType"] == style


def test_text_typed_into_an_emptied_body_inherits_from_its_old_ending(doc):
    doc.update(insert("ab\ncd"), heading(4, 5, 3), bullets(4, 5))

    doc.update(delete(1, 6), insert("new"))

    [paragraph] = doc.paragraphs()
    assert doc.text() == "new\n"
    assert (paragraph["paragraphStyle"]["namedStyleType"], "bullet" in paragraph) == ("HEADING_3", True)


def test_a_style_range_may_hold_the_last_newline_and_an_empty_one_styles_its_paragraph(doc):
    doc.update(insert("a\nb"), text_style(1, 5, bold=True), heading(3, 3), bullets(1, 1))

    assert doc.runs() == [("a\n", {"bold": True}), ("b\n", {"bold": True})]
    assert [("bullet" in one, one["paragraphStyle"]["namedStyleType"]) for one in doc.paragraphs()] == [
        (True, "NORMAL_TEXT"),
        (False, "HEADING_1"),
    ]
    assert doc.refused(text_style(1, 6, bold=True)).startswith("Index 6 must be less than the end index")
    assert doc.refused(heading(0, 2)) == "Cannot operate on the first section break in the document."
    assert doc.refused(text_style(1, 1, bold=True)) == "The range should not be empty."


def test_bad_style_values(doc):
    cleared = "Named style property is not inherited and cannot be cleared."
    no_fields = {"updateTextStyle": {**span(1, 2), "textStyle": {"bold": True}, "fields": ""}}
    too_red = {"color": {"rgbColor": {"red": 255}}}

    assert (
        doc.refused(text_style(1, 2, fontSize={"magnitude": 9}))
        == "Unsupported dimension unit:UNIT_UNSPECIFIED"
    )
    assert doc.refused(text_style(1, 2, link={})) == "Links must include at least one type."
    assert doc.refused(paragraph_style(1, 2, "*", alignment="END")) == cleared
    assert doc.refused(paragraph_style(1, 2, "namedStyleType")) == cleared
    assert (
        doc.refused(no_fields)
        == "At least one field must be listed in 'fields'. (Use '*' to indicate all fields.)"
    )
    assert doc.refused(text_style(1, 2, "blod", bold=True)) == "Invalid field: blod"
    assert (
        doc.refused(text_style(1, 2, foregroundColor=too_red))
        == "Each part of a color must be between 0 and 1."
    )


def test_a_mask_sets_and_clears_only_its_fields_and_colors_round(doc):
    color = {"color": {"rgbColor": {"red": 0.5, "green": 0, "blue": 1}}}
    doc.update(insert("a"), text_style(1, 3, bold=True, italic=True, underline=True))

    doc.update(
        text_style(1, 3, "foreground_color.color.rgbColor, italic,bold", foregroundColor=color, bold=False)
    )

    rounded = {"color": {"rgbColor": {"red": 0.5019608, "blue": 1}}}
    assert doc.runs() == [("a\n", {"underline": True, "foregroundColor": rounded})]


def test_bullets_remove_leading_tabs_and_nest_by_them(doc):
    doc.update(insert("\ta\n\t\tb\n\t  c\n" + "\t" * 12 + "d"), bullets(1, 26))

    assert doc.text() == "a\nb\n  c\nd\n"
    assert [one["bullet"].get("nestingLevel") for one in doc.paragraphs()] == [None, 1, None, 8]
    [(list_id, found)] = doc.get()["lists"].items()
    levels = found["listProperties"]["nestingLevels"]
    assert list_id.startswith("kix.")
    assert [(one["glyphFormat"], one["indentFirstLine"], one["indentStart"]) for one in levels] == [
        (f"%{n}", points(18 + 36 * n), points(36 + 36 * n)) for n in range(9)
    ]
    assert doc.paragraphs()[1]["paragraphStyle"] == NORMAL | {
        "indentFirstLine": points(54),
        "indentStart": points(72),
    }


def test_bullets_join_a_list_above_with_the_same_glyphs_and_keep_their_level(doc):
    numbers = "NUMBERED_DECIMAL_ALPHA_ROMAN"
    doc.update(
        insert("a\n\tb\nc\nd"), bullets(1, 5), bullets(1, 4, numbers), bullets(5, 6, numbers), bullets(7, 8)
    )
    assert doc.export() == "1. a\n   a. b\n2. c\n* d"

    doc.update({"deleteParagraphBullets": span(1, 8)})

    assert "lists" not in doc.get()
    assert [one["paragraphStyle"].get("indentStart") for one in doc.paragraphs()] == [
        None,
        points(36),
        None,
        None,
    ]


def test_replacing_reaches_every_tab_and_segment(doc):
    header, note, tab = doc.update(
        {"createHeader": {"type": "DEFAULT"}}, {"createFootnote": place()}, {"addDocumentTab": {}}
    )
    tab_id = tab["addDocumentTab"]["tabProperties"]["tabId"]
    doc.update(
        insert("{{x}}", 1),
        insert("{{x}}", 0, segmentId=header["createHeader"]["headerId"]),
        insert("{{x}}", segmentId=note["createFootnote"]["footnoteId"]),
        insert("{{x}} {{x}}", tabId=tab_id),
    )
    one_tab = replace("y", "z")
    one_tab["replaceAllText"]["tabsCriteria"] = {"tabIds": [tab_id]}

    replies = doc.update(replace("{{x}}", "y"), one_tab, replace("{{x}}", "y"))

    assert [reply["replaceAllText"] for reply in replies] == [
        {"occurrencesChanged": 5},
        {"occurrencesChanged": 2},
        {},
    ]
    assert doc.export() == "Tab 1\ny\ny[1]\n[1] y\nTab 2\nz z"


@pytest.mark.parametrize(
    ("change", "text"),
    [
        (replace("cafe", "X"), "😀 X X X\nend"),
        (replace("café", "X", matchCase=True), "😀 Café X X\nend"),
        (replace("\nEND", ""), "😀 Café cafe cafe\u0301"),
        (replace(r"(e)n\w$", "$1", searchByRegex=True), "😀 Café cafe cafe\u0301\n$1"),
        (replace("end\n", "X"), "😀 Café cafe cafe\u0301\nend"),
    ],
)
def test_replacing_ignores_accents_and_crosses_paragraphs(doc, change, text):
    doc.update(insert("😀 Café cafe cafe\u0301\nend"), change)

    assert doc.text() == text + "\n"


def test_a_replacement_keeps_the_style_of_what_it_replaces(doc):
    doc.update(insert("To {{name}}."), text_style(4, 12, bold=True), replace("{{name}}", "Ada"))

    assert doc.runs() == [("To ", {}), ("Ada", {"bold": True}), (".\n", {})]


def test_bad_searches(doc, settings):
    doc.update(insert("a" * 60 + "!"))
    assert doc.refused(replace("", "x")) == "The substring match text should not be empty"
    assert doc.refused(replace("(", "x", searchByRegex=True)) == "The regular expression is not valid."
    assert "counted repeats" in doc.refused(replace("(a{9999}){9999}", "", searchByRegex=True))

    settings.MAX_DOC_SECONDS = 0.1

    assert "WORLDS_MAX_DOC_SECONDS" in doc.refused(replace("(a|aa)+$", "", searchByRegex=True))
