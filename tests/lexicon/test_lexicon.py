import gzip
import json
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from itertools import permutations
from random import Random

import pytest

from bot.engine.spelling.scrambling import scramble
from bot.lexicon import LANGUAGES, guess_language, load_lexicon
from bot.lexicon.dictionary import look_up


@pytest.fixture(scope="module")
def english():
    return load_lexicon("en")


@pytest.mark.parametrize("word", ["silent", "ENLIST", "tinsel", "tab", "café", "o’clock", "centre", "grape"])
def test_real_words(english, word):
    assert english.is_word(word)


@pytest.mark.parametrize("text", ["tlisen", "abt", "sgt", "lr", "", "?", "silent\tx", "penis"])
def test_junk_and_offensive_words_are_not_good_words(english, text):
    assert not english.is_word(text)


def test_few_arrangements_are_words(english):
    words = {text for text in map("".join, permutations("listen")) if english.is_word(text)}
    assert words == {"listen", "silent", "enlist", "tinsel", "inlets"}


def test_likely_word(english):
    assert english.likely_word("aurdclno") == "cauldron"
    assert english.likely_word("NETSIL") == "listen"
    assert english.likely_word("zzxq") is None
    assert english.likely_word("kcuf") is None


@pytest.mark.parametrize("text", ["penis", "NIGGER", "rape", "ass ert", "xfuckx", "shi tr", "pénis", "tits"])
def test_offensive_scrambles(english, text):
    assert english.is_offensive(text)


@pytest.mark.parametrize("text", ["spine", "ginger", "pear", "welfare", "class", "meizob", ""])
def test_harmless_text(english, text):
    assert not english.is_offensive(text)


@pytest.mark.parametrize(("word", "bad"), [("spine", "penis"), ("ginger", "nigger"), ("pear", "rape")])
def test_a_word_never_shuffles_into_an_offensive_one(english, word, bad):
    assert scramble(word, Random(1), lambda text: text != bad) == tuple(bad)
    assert scramble(word, Random(1), lambda text: text != bad or english.is_offensive(text)) is None


def test_another_language_adds_its_own_words_to_the_english_offensive_ones(english):
    spanish = load_lexicon("es")
    assert spanish.is_word("arbol")
    assert spanish.is_word("leche")
    assert spanish.likely_word("nanazam") == "manzana"
    assert spanish.is_offensive("mierda")
    assert spanish.is_offensive("fuck")
    assert not english.is_offensive("mierda")


@pytest.mark.parametrize("code", ["und", "", "xx", "../en", "tr"])
def test_a_language_without_a_dictionary_still_filters(code):
    lexicon = load_lexicon(code)
    assert not lexicon.is_word("silent")
    assert lexicon.likely_word("aurdclno") is None
    assert lexicon.is_offensive("penis")


def test_threads_share_one_lexicon():
    with ThreadPoolExecutor(4) as pool:
        lexicons = list(pool.map(load_lexicon, ["ru", "RU", "ru-RU", "ru"]))
    assert all(lexicon is lexicons[0] for lexicon in lexicons)


@pytest.mark.parametrize("language", LANGUAGES)
def test_looking_up_without_parsing_agrees_with_a_json_parser(language):
    packed = (files("spellchecker") / "resources" / f"{language}.json.gz").read_bytes()
    counts = json.loads(gzip.decompress(packed))
    words = [word for word in counts if word.isalpha()]
    sample = [words[0], words[-1], *Random(1).sample(words, 200)]
    assert look_up(language, [*sample, "zzqqx"]) == {word: counts[word] for word in sample}


@pytest.mark.parametrize(
    ("words", "language"),
    [
        ("opulence,penury,black cat,Halloween", "en"),
        ("zombie", "en"),
        ("colour,harbour,lorry,biscuit", "en"),
        ("el perro,la manzana,árbol,escuela", "es"),
        ("élève,chien,pain,fenêtre", "fr"),
        ("der Hund,Straße,Mädchen,Schule", "de"),
        ("la table,le train,l’orange", "fr"),
        ("der Arm,die Hand,das Kind", "de"),
        ("el coche", "es"),
        ("alto/alta,coche / carro,ventana,negro/a", "es"),
        ("ir (to go somewhere),ver (to watch),comer (to have lunch),perro (animal)", "es"),
        ("il gatto,la casa,lo zaino", "it"),
        ("o gato,a casa,o carro", "pt"),
        ("het huis,de kat", "nl"),
        ("to run,a lot,die hard,abandon v.", "en"),
        ("соба́ка,ко́шка,шко́ла", "ru"),
        ("кошка,собака,яблоко,школа", "ru"),
        ("ねこ,学校,食べる", "ja"),
        ("kedi,köpek,elma,ışık,inek,okul", "und"),
        ("kot,pies,dom,szkoła,jabłko", "und"),
        ("σπίτι,γάτα", "el"),
        ("servus -i m.,magnus -a -um,porto -are,sed", "la"),
        ("123,", "und"),
    ],
)
def test_guess_language(words, language):
    assert guess_language(words.split(",")) == language
