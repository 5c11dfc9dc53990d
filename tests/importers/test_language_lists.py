"""Lists as language teachers lay them out. The files are model-written."""

import pytest

from bot.engine.cells import judge
from bot.engine.lists.deck import cell_of
from tests.importers.files import xlsx
from tests.importers.reading import brief, by_unit, raised, read


@pytest.mark.parametrize(
    ("text", "entries", "lines"),
    [
        ("der Tisch, -e, table\ndas Haus, ¨-er, house\n", "der Tisch, -e=table | das Haus, ¨-er=house", []),
        ("alto, -a, tall\nel gato, cat\nla casa, house\n", "alto, -a=tall | el gato=cat | la casa=house", []),
        ("der Tisch\t-e\ttable\ndie Frau\t-en\twoman\n", "der Tisch=table | die Frau=woman", []),
        ("水（みず） water\n本 (ほん) book\n", "水（みず）=water | 本 (ほん)=book", []),
        ("el coche / el carro\tcar\nel pan\tbread\n", "el coche / el carro=car | el pan=bread", []),
        ("El Pan,Bread\nEl Gato,Cat\nLa Casa,House\n", "El Pan=Bread | El Gato=Cat | La Casa=House", [1]),
        ("Der Hut,Hat\nDie Kuh,Cow\nDas Ei,Egg\n", "Der Hut=Hat | Die Kuh=Cow | Das Ei=Egg", []),
        ("Term,Meaning\nspring,primavera\nsummer,verano\n", "spring=primavera | summer=verano", []),
    ],
)
def test_a_list_is_read(text, entries, lines):
    reading = read(text)
    assert (brief(reading), raised(reading)) == (entries, lines)


def test_a_word_is_right_with_the_article_from_its_column():
    table, go = read("Artikel;Wort;Englisch\nder;Tisch;table\n;gehen;to go\n").entries
    assert (table.word, go.also) == ("Tisch", ())
    verdicts = [
        judge(cell_of(table, "de"), guess, language="de", strict=True) for guess in ("der Tisch", "die Tisch")
    ]
    assert verdicts == ["exact", "near"]


def test_a_sheet_with_no_header_is_read_like_the_first_if_it_looks_the_same():
    first = [["English", "Russian"], ["dog", "собака"]]
    reading = read(xlsx(first, [["cat", "кошка"]], [["дом", "house"]]))
    assert brief(reading) == "собака=dog | кошка=cat | дом=house"


def test_lists_side_by_side_keep_their_headings():
    text = "Week 1\n1\tgato\tcat\t\t3\tpan\tbread\n2\tperro\tdog\nWeek 2\n4\tmesa\ttable\t\t5\tsol\tsun\n"
    reading = read(text, side_by_side=True)
    assert by_unit(reading) == "Week 1: gato pan perro | Week 2: mesa sol"
    assert reading.entries[1].meaning == "bread"
