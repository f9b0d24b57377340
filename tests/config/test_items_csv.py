import pytest

from grantlane.config.model import Item

HEADER = "id,name,lane,tier,grade"
CLEAN = f"{HEADER},power\n007,Épée,weapon,1,common,4\nmail,Mail,armor,2,rare,15\n"


def column(heading, *cells, delimiter=";"):
    rows = [[*HEADER.split(","), heading]]
    rows += [[f"i{n}", "Item", "weapon", "1", "common", f'"{cell}"'] for n, cell in enumerate(cells)]
    return "\n".join(delimiter.join(row) for row in rows)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        "\ufeffsep=;\r\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(f"{HEADER},power", " ID,Name ,LANE,Tier,Grade,Power"),
        CLEAN.replace("\n", ",,\n,,,,,,,\n\n"),
        "Items, by name, final\n;;;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",1,", ",1.0,").replace(",2,", ",2E+00,").replace(",4", ",4.0"),
        CLEAN.replace(",", ";").replace(";1;", ";1,00;"),
    ],
)
def test_as_spreadsheets_save_it(load, text):
    assert load(items=text).items == {
        "007": Item("007", "Épée", "weapon", 1, "common", {"power": 4}),
        "mail": Item("mail", "Mail", "armor", 2, "rare", {"power": 15}),
    }


@pytest.mark.parametrize("text", ["", "\n,,\n", HEADER])
def test_a_file_with_no_rows(load, text):
    assert load(items=text).items == {}


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (column("x", "1", "\u22122", ""), [1, -2, None]),
        (column("x", "1", "2.5", "1e30"), [1.0, 2.5, 1e30]),
        (column("x", "TRUE", "false"), [True, False]),
        (column("x", "a;b", "two\nlines", "42"), ["a;b", "two\nlines", "42"]),
        (column("x", "25.11.2023", "1.4.2"), ["25.11.2023", "1.4.2"]),
        (column("x", "1.234", delimiter=","), [1.234]),
        (column("x", "1.234", "0.5"), [1.234, 0.5]),
        (column("x:text", "007", "true"), ["007", "true"]),
        (column("X: Number", "007", "1,234"), [7, 1234]),
        (column("x:decimal-comma", "1,5", "1.234", "1\u00a0234,5"), [1.5, 1234.0, 1234.5]),
    ],
)
def test_a_column_has_one_type(load, text, values):
    found = [item.attrs.get("x") for item in load(items=text).items.values()]
    # By repr, since 1 == 1.0 == True.
    assert repr(found) == repr(values)


@pytest.mark.parametrize(("heading", "key"), [("Crit Chance", "crit_chance"), ("critChance", "critChance")])
def test_a_heading_becomes_a_key(load, heading, key):
    assert load(items=column(heading, "1")).items["i0"].attrs == {key: 1}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (CLEAN.encode("cp1252"), '"CSV UTF-8"'),
        (CLEAN.encode("utf-16"), '"CSV UTF-8"'),
        (HEADER.encode("utf-16-le"), '"CSV UTF-8"'),
        ("sword,Sword,weapon,1,common", "row 1: there is no header"),
        ("Items\nid;name;lane;teir;grade", "row 2: the header lacks tier"),
        (f"{HEADER},Name", 'the column "name" is there more than once'),
        (CLEAN + "\nmail,Mail,armor,1,rare", 'row 5: id: "mail" is already on row 3'),
        (CLEAN + "axe,Axe,Weapon,1,rare", 'row 4: lane: "Weapon" is spelt "weapon" on row 2'),
        (CLEAN + "axe,Axe,weapon,1.5,rare", "row 4: tier: must be a whole number"),
        (CLEAN + "axe,Axe,weapon,1.000,rare", "row 4: tier: must be a whole number"),
        (CLEAN + "axe,Axe, big,weapon,1,rare,3", 'row 4: "3" is in column 7, which has no heading'),
        (CLEAN + 'axe,"Axe,weapon,1,rare\nbow,Bow,weapon,1,rare', "row 4: a quote is left open"),
        (CLEAN + "Total,,,,,19", "row 4: has no name, lane, tier, grade"),
        (CLEAN + "1.23E+11,Axe,weapon,1,rare", "a spreadsheet rounded"),
        (CLEAN + "axe,#REF!,weapon,1,rare", "row 4: name: #REF! is the error of a spreadsheet formula"),
        (column("x", "2", "1,5"), 'row 3: x: "1,5" can be read more than one way'),
        (column("x", "2", "1.234"), '"x:decimal-comma"'),
        (column("x", "2", "007"), '"x:text"'),
        (column("x", "1,234", delimiter=","), "more than one way"),
        (column("x", "2", "3", "n/a"), 'row 4: x: "n/a" is not a plain number'),
        (column("x", "15%"), "is not a plain number"),
        (column("x", "true", "false", "yes"), "is not true or false"),
        (column("x", "9007199254740993"), "too large"),
        (column("x", "1e999"), "too large"),
        (column("x:number", "1,5"), "not a number written like 1,234.5"),
        (column("x:decimal-comma", "1.5"), "not a number written like 1.234,5"),
        (column("x:date", "1"), "row 1: x: a colon in a heading"),
        (column("x", "a" * 10_001), "the limit is 10,000"),
    ],
    ids=lambda value: ascii(value[-30:]),
)
def test_the_message_names_the_cause(mistakes, text, said):
    [line] = mistakes(items=text)
    assert line.startswith("items.csv: ")
    assert said in line


def test_an_accent_matches_in_either_unicode_form(load):
    toml = '[[claims.sell]]\nitem = { lane = "e\u0301pe" }'
    game = load(toml, f"{HEADER}\na,A,\u00e9pe,1,rare\nb,B,e\u0301pe,1,rare")
    assert len(game.candidates(game.claims["sell"][0].item)) == 2
