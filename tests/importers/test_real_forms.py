"""Model-written files with the habits of real lists: readings, several languages, cards and quiz sheets."""

import pytest

from tests.importers.reading import brief, raised, read

CASES = {
    "alternating: German": (
        "der Hund\ndog\ndie Katze\ncat\ndas Pferd\nhorse\nlaufen\nto run\n",
        "der Hund=dog | die Katze=cat | das Pferd=horse | laufen=to run",
        [],
    ),
    "alternating: another script, below a title": (
        "Animals\nкошка\ncat\nсобака\ndog\nлошадь\nhorse\n",
        "кошка=cat | собака=dog | лошадь=horse",
        [1],
    ),
    "alternating: English first": (
        "dog\nperro\ncat\ngato\nhorse\ncaballo\n",
        "dog=perro | cat=gato | horse=caballo",
        ["word"],
    ),
    "alternating: in units": (
        "Unidad 1\nperro\ndog\ngato\ncat\nUnidad 2\nmanzana\napple\n",
        "perro=dog | gato=cat | manzana=apple",
        [],
    ),
    "alternating: not a list in one language": (
        "perro\ngato\ncaballo\nvaca\npato\noveja\n",
        "perro | gato | caballo | vaca | pato | oveja",
        [],
    ),
    "cards: with no empty lines": (
        "thrifty\tcareful\nбережливый\nbrittle\teasy to break\nхрупкий\ndrowsy\tsleepy\nсонный\n",
        "thrifty=careful\nбережливый | brittle=easy to break\nхрупкий | drowsy=sleepy\nсонный",
        [2],
    ),
    "a title of three lines": (
        "Hill School\nAutumn Homework\nLearn By Friday\n\nbarn\ncart\nyoke\nrake\npail\n",
        "barn | cart | yoke | rake | pail",
        [1, 2, 3],
    ),
    "a short wrapped line": (
        "barn - a large building on a farm in which the animals and their winter\nfood are kept.\n"
        "cart - a small wagon\nyoke - a wooden bar\n",
        "barn=a large building on a farm in which the animals and their winter food are kept."
        " | cart=a small wagon | yoke=a wooden bar",
        [2],
    ),
    "commas in both meaning and sentence": (
        "word, meaning, sentence\nbarn, a big, dry shed, Yes, the barn is red.\ncart, a wagon, Pull the cart.\n",
        "barn=a big, dry shed | cart=a wagon",
        [],
    ),
    "quoted commas beside further columns": (
        'barn,"a big, dry shed",Scheune\ncart,a small wagon,Karren\nyoke,a wooden bar,Joch\n',
        "barn=a big, dry shed | cart=a small wagon | yoke=a wooden bar",
        [],
    ),
    "numbering that is a column": (
        "No\tWord\tMeaning\n1\tbarn\ta big shed\n2\tcart\ta wagon\n3\tyoke\ta bar\n",
        "barn=a big shed | cart=a wagon | yoke=a bar",
        [],
    ),
    "equals signs below a comma header": (
        "Equation,Meaning\nspeed = distance / time,how fast\nF = ma,second law\nV = IR,Ohm\n",
        "speed = distance / time=how fast | F = ma=second law | V = IR=Ohm",
        [1],
    ),
    "cards: two": ("cat: a pet\n猫\n\ndog: a pal\n狗\n", "cat=a pet\n猫 | dog=a pal\n狗", [2]),
    "cards: an example is no meaning": (
        "cat = a pet\nThe cat slept.\n\ndog = a pal\n\nowl = a bird\nit hoots\n",
        "cat=a pet | dog=a pal | owl=a bird\nit hoots",
        [2],
    ),
    "marks inside quoted cells": (
        'cat,"a pet\nnoun: cats\nverb: none"\ndog,"a pal\nnoun: dogs\nverb: to dog"\n',
        "cat=a pet\nnoun: cats\nverb: none | dog=a pal\nnoun: dogs\nverb: to dog",
        [],
    ),
    "a second header: translated": ("单词,意思\nword,meaning\ncat,猫\ndog,狗\n", "cat=猫 | dog=狗", [2]),
    "a second header: languages": ("front,back\nGerman,English\nHund,dog\n", "Hund=dog", [2]),
    "a language as the first entry": (
        "Spanish,English\nespañol,Spanish\nnube,cloud\n",
        "español=Spanish | nube=cloud",
        [],
    ),
    "studied: second": ("English,Spanish\ndog,perro\n", "perro=dog", []),
    "studied: second, in a German header": ("Deutsch;Englisch\nHund;dog\n", "dog=Hund", ["word"]),
    "studied: one of three": ("Thai,French,English\nแมว,chat,cat\n", "แมว=cat", ["word"]),
    "studied: with a name that is not listed": (
        "Kartuli,Español,English\nკატა,gato,cat\n",
        "კატა=cat",
        ["word"],
    ),
    "studied: an empty column": ("Spanish,English\n,dog\n,cat\n", "dog | cat", [2]),
    "studied: an empty column, with units": ("Spanish,English,Unit\n,dog,1\n", "dog", [2]),
    "studied: kana": ("Kana,English\nやさい,vegetable\n", "やさい=vegetable", []),
    "a cloze with alternatives": (
        "#html:true\nA {{c1::sofa|couch::seat}} is soft.\ta seat\n",
        "sofa / couch=a seat",
        [],
    ),
    "Blooket": (
        '"Blooket\nImport Template",,,,,,,\nQuestion #,Question Text,Answer 1,Answer 2,"Answer 3\n(Optional)",'
        '"Time Limit (sec)\n(Max: 300 seconds)","Correct Answer(s)\n(Only include Answer #)",\n'
        '1,"Small, green",cub,frog,,20,2,\n'
        "2,A dull colour,grey,gray,,20,,typing\n3,Unmarked,ab,cd,,20,,\n4,,,,,,,\n",
        "frog=Small, green | grey / gray=A dull colour",
        [9],
    ),
    "a quiz with letters": (
        "Frage;A;B;C;Richtige Antwort\nHund;cat;dog;hen;B\nKatze;cat;dog;hen;cat\n",
        "dog=Hund | cat=Katze",
        [],
    ),
    "endings are no meanings": ("rojo/roja\nnegro/a\nalto/alta\n", "rojo/roja | negro/a | alto/alta", []),
    "pairs with a level": ("nomel,lemon,1\nepagr,grape,2\n", "lemon | grape", []),
}


@pytest.mark.parametrize(("text", "entries", "lines"), CASES.values(), ids=CASES)
def test_form(text, entries, lines):
    reading = read(text)
    assert (brief(reading), raised(reading)) == (entries, lines)


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ("Hanzi,Pinyin,English\n水,shui3,water\n", [("水", "shui3", "water")]),
        ("人\trén\tperson\n大\tdà\tbig\n", [("人", "rén", "person"), ("大", "dà", "big")]),
        ("人 rén a person\n你好 nǐ hǎo hello\n", [("人", "rén", "a person"), ("你好", "nǐ hǎo", "hello")]),
        (
            "Kanji,Romaji,Kana,Meaning\n山,yama,やま,hill\n,pan,パン,bread\n",
            [("山", "やま", "hill"), ("パン", None, "bread")],
        ),
        (
            "山\tやま\thill\n\tこれ\tthis\n川\tかわ\triver\n",
            [("山", "やま", "hill"), ("これ", None, "this"), ("川", "かわ", "river")],
        ),
        ("食[た]べる\tto eat\n山[やま]\thill\n", [("食べる", "たべる", "to eat"), ("山", "やま", "hill")]),
        ('Question,Answers,Comment\n日,"ひ,にち",day\n', [("日", "ひ", "day")]),
        ("水,shuǐ\n人,rén\n", [("水", None, "shuǐ"), ("人", None, "rén")]),
        ("Word,Reading,Meaning\ncat,page 4,a pet\n", [("cat", None, "a pet")]),
    ],
)
def test_readings(text, entries):
    reading = read(text)
    assert [(entry.word, entry.reading, entry.meaning) for entry in reading.entries] == entries
