"""Where units come from. The files are model-written."""

import csv
import io
import json
from random import Random

import pytest

from bot.engine.lists.entries import Entry
from bot.importers import export_csv
from tests.importers.reading import by_unit, raised, read

WEEKS = "Week 1: knot knee | Week 2: wrap wren"
TOPICS = "Pets: cat dog | Food: egg rice"

CASES = {
    "headings": ("Week 1\nknot\nknee\nWeek 2\nwrap\nwren\n", WEEKS, []),
    "headings below a title": ("Year 4 Spellings\nWeek 1\nknot\nknee\nWeek 2\nwrap\nwren\n", WEEKS, []),
    "a lone title": ("Week 1\nknot\nknee\n", "-: knot knee", []),
    "a title above words with no heading": (
        "Our words\n\nknot\nknee\nWeek 2\nwrap\n",
        "-: knot knee | Week 2: wrap",
        [],
    ),
    "numbers in words": (
        "week one\nknot\nweek two\nwrap\nwren\n",
        "week one: knot | week two: wrap wren",
        [],
    ),
    "marks around headings": ("== Pets ==\ncat\ndog\n== Food ==\negg\nrice\n", TOPICS, []),
    "Markdown": (
        "# Words\n## Pets\n- cat: a pet\n- dog: a pal\n## Food\n- egg: oval\n- rice: a grain\n",
        TOPICS,
        [],
    ),
    "colons": ("Pets:\ncat - a pet\ndog - a pal\nFood:\negg - oval\nrice - a grain\n", TOPICS, []),
    "lines with no meaning": (
        "word,meaning\nPets,\ncat,a pet\ndog,a pal\nFood,\negg,oval\nrice,a grain\n",
        TOPICS,
        [2, 5],
    ),
    "blocks": ("pets\ncat,a pet\ndog,a pal\n\nfood\negg,oval\nrice,a grain\n", TOPICS.lower(), [1, 5]),
    "a header in each": (
        "Pets\nWord,Meaning\ncat,a pet\ndog,a pal\n\nFood\nWord,Meaning\negg,oval\nrice,a grain\n",
        TOPICS,
        [6],
    ),
    "weeks in terms": ("Term 1\nWeek 1\nknot\nknee\nTerm 2\nWeek 2\nwrap\nwren\n", WEEKS, [5]),
    "the same subheadings in each": (
        "Week 1\nNouns:\nknot\nVerbs:\nknee\nWeek 2\nNouns:\nwrap\nwren\n",
        WEEKS,
        [4, 7],
    ),
    "Chinese headings": (
        "第一课\n你好 hello\n第二课\n老师 teacher\n学生 student\n",
        "第一课: 你好 | 第二课: 老师 学生",
        [],
    ),
    "Russian headings": (
        "Урок 1\nкот — cat\nлиса — fox\nУрок 2\nхлеб — bread\n",
        "Урок 1: кот лиса | Урок 2: хлеб",
        [],
    ),
    "pairs": ("Week 1\ntonk:knot\nnkee:knee\nWeek 2\nparw:wrap\nnerw:wren\n", WEEKS, []),
    "a week a line": (
        "Week 1: cat, dog, hen\nWeek 2: fox, bee, ant\n",
        "Week 1: cat dog hen | Week 2: fox bee ant",
        [],
    ),
    "a line below each week": (
        "Week 1\ncat, dog, hen\n\nWeek 2\nfox, bee, ant\n",
        "Week 1: cat dog hen | Week 2: fox bee ant",
        [],
    ),
    "capitals": ("PETS\ncat\ndog\nFOOD\negg\nrice\n", "PETS: cat dog | FOOD: egg rice", [1, 4]),
    "labels": ("Topic: Pets\ncat,a pet\nTopic: Food\negg,oval\n", "Topic: Pets: cat | Topic: Food: egg", []),
    "a column with colons": (
        "Unit,Word,Meaning\nUnit 1: Pets,cat,a pet\nUnit 1: Pets,dog,a pal\nUnit 2: Food,egg,oval\n",
        "Unit 1: Pets: cat dog | Unit 2: Food: egg",
        [],
    ),
    "a column": ("Word,Topic\ncat,Pets\ndog,pets\negg,Food\nrice,Food\n", TOPICS, []),
    "merged cells": ("Thema;Wort\nPets;cat\n;dog\nFood;egg\n;rice\n", TOPICS, [3]),
    "one cell filled in": (
        "word,meaning,unit\ncat,a pet,1\ndog,a pal,\nhen,a bird,\n",
        "1: cat | -: dog hen",
        [],
    ),
    "an empty cell": ("word,unit\ncat,1\ndog,\negg,2\nrice,2\n", "1: cat | -: dog | 2: egg rice", []),
    "several in a cell": (
        'Word,Chapter\ncat,"1, 3"\negg,"Food, drink; 3"\n',
        "1: cat | 3: cat egg | Food, drink: egg",
        [],
    ),
    "a word on two rows": ("word,unit\ncat,1\ndog,1\ncat,2\n", "1: cat dog | 2: cat", [4]),
    "a school term is no word": (
        "Term,Week,Word\nAutumn,1,knot\nAutumn,1,knee\nAutumn,2,wrap\n",
        "1: knot knee | 2: wrap",
        [],
    ),
    "parts of speech are no topics": ("word,category\ncat,noun\nrun,verb\n", "-: cat run", []),
    "a column with no name": (
        "knot,a tie,Week 1\nknee,a joint,Week 1\nwrap,to cover,Week 2\nwren,a bird,Week 2\n",
        WEEKS,
        [],
    ),
    "a column for each": ("Week 1,Week 2\nknot,wrap\nknee,wren\n", WEEKS, []),
    "lists side by side": (
        "Week 1,,,Week 2\nWord,Meaning,,Word,Meaning\nknot,a tie,,wrap,to cover\nknee,a joint,,wren,a bird\n",
        WEEKS,
        [],
    ),
    "lists side by side with no header": (
        "Week 1,,,Week 2\nknot,a tie,,wrap,to cover\nknee,a joint,,wren,a bird\n",
        WEEKS,
        [],
    ),
    "a school term before two languages": (
        "Term,Spanish,English\nAutumn,gato,cat\nAutumn,perro,dog\nSpring,pan,bread\n",
        "Autumn: gato perro | Spring: pan",
        [],
    ),
    "a column with a short name": ("Word,Meaning,Ch.\ncat,a pet,1\negg,oval,2\n", "1: cat | 2: egg", []),
    "headings that begin with a number": (
        "1.1 Pets\ncat,a pet\ndog,a pal\n1.2 Food\negg,oval\nrice,a grain\n",
        "1.1 Pets: cat dog | 1.2 Food: egg rice",
        [4],
    ),
    "an edited export with a unit column": (
        "word;meaning;unit\nAsia;;\ncat;a pet;1\ndog;a pal;1\nUnit 2;;\negg;oval;\nrice;a grain;\nhen;a bird;1\n",
        "-: Asia | 1: cat dog hen | Unit 2: egg rice",
        [2],
    ),
    "Anki decks": (
        "#separator:tab\n#deck column:1\nA::Pets\tcat\ta pet\nA::Pets\tdog\ta pal\n"
        "A::Food\tegg\toval\nA::Food\trice\ta grain\n",
        TOPICS,
        [],
    ),
}

JSON = {
    "keys like headings": ({"Week 1": ["knot", "knee"], "Week 2": ["wrap", "wren"]}, WEEKS, []),
    "named groups": (
        {
            "title": "Course",
            "units": [
                {"name": "Pets", "cards": [{"front": "cat"}, {"front": "dog"}]},
                {"name": "Food", "cards": ["egg", "rice"]},
            ],
        },
        TOPICS,
        [],
    ),
    "objects of meanings": (
        {"Pets": {"cat": "gato", "dog": "perro"}, "Food": {"egg": "huevo", "rice": "arroz"}},
        TOPICS,
        ["word"],
    ),
    "the same name twice": (
        {"Year 3": {"Week 1": ["knot"]}, "Year 4": {"Week 1": ["wrap"]}},
        "Year 3 Week 1: knot | Year 4 Week 1: wrap",
        [],
    ),
    "a field": ({"meta": {"version": 1}, "data": [{"es": "gato", "en": "cat", "lesson": 1}]}, "1: gato", []),
    "one group": ({"name": "Pets", "words": ["cat", "dog"]}, "-: cat dog", []),
    "long lists": (
        {"a": ["cat", "dog", "hen", "owl"], "b": ["egg", "jam", "pie", "tea"]},
        "a: cat dog hen owl | b: egg jam pie tea",
        ["shape"],
    ),
    "short lists": ({"big": ["large", "huge"], "small": ["tiny"]}, "-: big small", ["shape"]),
    "one list among meanings": ({"cat": "pet", "dog": ["pal", "hound"], "hen": "bird"}, "-: cat dog hen", []),
}
CASES |= {f"JSON: {name}": (json.dumps(document), *rest) for name, (document, *rest) in JSON.items()}


@pytest.mark.parametrize(("text", "units", "lines"), CASES.values(), ids=CASES)
def test_units(text, units, lines):
    reading = read(text)
    assert (by_unit(reading), raised(reading)) == (units, lines)
    assert read(export_csv(reading.entries)).entries == reading.entries


GROUPS = {
    "Unit 1": [("el niño", "the child"), ("rojo/roja", "red"), ("el coche, el carro", "car")],
    "Unit 2": [("la canción", "song, tune"), ("el año", "year"), ("después", "later")],
    "Unit 10": [("el pájaro", "bird"), ("la montaña", "mountain"), ("leer", "to read")],
}


@pytest.mark.parametrize("seed", range(60))
def test_a_list_saved_another_way_has_the_same_entries_and_units(seed):
    pick = Random(seed).choice
    case = pick([str, str.upper, str.lower])
    if pick([True, False]):
        rows = [["Unit", "Spanish", "English"], *([unit, *row] for unit in GROUPS for row in GROUPS[unit])]
    else:
        rows = [
            *pick([[], [["Word", "Meaning"]]]),
            *(row for unit in GROUPS for row in ([unit], *GROUPS[unit])),
        ]
    title = pick([[], [["Vocabulario"]], [["Year 8"]], [["Our new words"], []]])
    text = io.StringIO()
    csv.writer(text, delimiter=pick(",;\t|")).writerows(title + rows)
    encoding = pick(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    # So short a file can mislead the guess at a code page, which the teacher is then asked to check.
    reading = read(
        case(text.getvalue()).encode(encoding), encoding=encoding if encoding == "cp1252" else None
    )
    assert reading.entries == tuple(
        Entry(case(word), case(meaning), units=(case(unit),))
        for unit in GROUPS
        for word, meaning in GROUPS[unit]
    )


def test_rising_numbers_before_the_words_are_units():
    reading = read("1,barn,a big shed\n1,cart,a small wagon\n2,yoke,a wooden bar\n2,hay,dry grass\n")
    assert by_unit(reading) == "1: barn cart | 2: yoke hay"
