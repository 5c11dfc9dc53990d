import pytest

from bot.errors import UserError
from bot.importers import encoding_options
from tests.importers.reading import brief, read, warned

LISTS = [
    ("cp1252", "niño,child\nmañana,tomorrow"),
    ("cp1252", "élève,pupil\nforêt,forest\nvoilà,there"),
    ("cp1252", "père,father\nmère,mother"),
    ("cp1252", "città,city\nperché,why\npiù,more"),
    ("cp1252", "coração,heart\nlições,lessons"),
    ("cp1252", "blåbær,blueberry\nsmør,butter"),
    ("cp1252", "cat,it’s a “pet” – small\ndog,costs £5"),
    ("cp1252", "Größe,taille\nMädchen,niña\nÜbung,leçon"),
    ("cp1250", "żółw,turtle\nksiążka,book\nłódź,boat"),
    ("cp1250", "kočka,cat\nřeka,river\nměsto,town"),
    ("cp1250", "tűz,fire\nerdő,forest\nkönyv,book"),
    ("cp1250", "kuća,house\nmačka,cat\nžaba,frog"),
    ("cp1250", "pisică,cat\nţară,country\nmaşină,car"),
    ("iso8859_2", "książka,book\nśnieg,snow\nźle,badly"),
    ("cp1251", "кошка,cat\nсобака,dog"),
    ("cp1251", "house,Будинок\nfood,їжа\ncat,кішка"),
    ("koi8-r", "кошка,cat\nсобака,dog\nмолоко,milk"),
    ("cp866", "кошка,cat\nсобака,dog\nмолоко,milk"),
    ("cp1253", "γάτα,cat\nσκύλος,dog\nνερό,water"),
    ("cp1254", "ışık,light\ndağ,mountain\nçiçek,flower"),
    ("cp1255", "חתול,cat\nכלב,dog\nמים,water\nשלום,peace"),
    ("cp1256", "قطة,cat\nكلب,dog\nمدرسة,school"),
    ("cp1257", "ąžuolas,oak\nkatė,cat\nžmonės,people"),
    ("cp874", "แมว,cat\nโรงเรียน,school\nหนังสือ,book"),
    ("cp932", "学校,school\nりんご,apple\n食べる,eat"),
    ("euc_jis_2004", "学校,school\nりんご,apple\n食べる,eat"),
    ("gb18030", "苹果,apple\n学校,school\n朋友,friend"),
    ("big5hkscs", "蘋果,apple\n學校,school\n朋友,friend"),
    ("cp949", "사과,apple\n학교,school\n친구,friend"),
    ("mac_roman", "élève,pupil\nforêt,forest\ngarçon,boy"),
    ("cp850", "Brücke,bridge\nKäse,cheese\nFuß,foot"),
    *(
        ("cp1252", f"cat,a pet\ndog,{meaning}")
        for meaning in ("man’s friend", "naïve", "mon cœur", "bien sûr", "loyal—mostly", "½ wolf")
    ),
    ("cp1252", "BMI,body mass\ncafé,a bar"),
]


def as_brief(text):
    return text.replace(",", "=").replace("\n", " | ")


@pytest.mark.parametrize(("codec", "text"), LISTS)
def test_a_guess_is_named_in_a_warning_and_choosing_the_encoding_reads_it_right(codec, text):
    guessed, chosen = read(text.encode(codec)), read(text.encode(codec), encoding=codec)
    named = f"Read as {encoding_options(guessed.encoding)[guessed.encoding]}: "
    assert sum(warning.message.startswith(named) for warning in guessed.warnings) == 1
    assert (brief(chosen), chosen.encoding, warned(chosen)) == (as_brief(text), codec, [])


@pytest.mark.parametrize(
    ("codec", "text"),
    [
        ("ascii", "cat,pet\ndog,friend"),
        ("utf-8", "BMI,body mass\ncafé,a bar"),
        ("utf-8-sig", "niño,child\nmañana,the next day"),
        ("utf-16-le", "кошка,cat\nсобака,dog"),
        ("utf-16-be", "苹果,apple\n学校,school"),
        ("utf-16", "niño,child\nmañana,the next day"),
        ("utf-32", "niño,child\nmañana,the next day"),
    ],
)
def test_unicode_needs_no_warning(codec, text):
    reading = read(text.encode(codec))
    assert (brief(reading), warned(reading)) == (as_brief(text), [])


def test_the_warning_quotes_the_first_line_that_depends_on_the_guess():
    [warning] = read("word,meaning\ncat,кошка\ndog,собака\nmilk,молоко\n".encode("cp1251")).warnings
    assert warning.line == 2
    assert warning.message.startswith("Read as Cyrillic (Windows): “cat,кошка”.")


def test_an_accent_far_into_a_file_is_noticed():
    data = b"cat,pet" + b" " * 300_000 + "\nKäse,cheese\nBrücke,bridge\n".encode("cp1252")
    assert (brief(read(data)), warned(read(data))) == ("cat=pet | Käse=cheese | Brücke=bridge", [2])


def test_one_broken_byte_does_not_garble_a_utf8_file():
    reading = read("кошка,cat\nсобака,dog ".encode() + b"\xd0")
    assert ([entry.word for entry in reading.entries], warned(reading)) == (["кошка", "собака"], [2])


def test_joiners_stay_only_where_they_are_spelling():
    assert brief(read("می\u200cروم\nti\u200dg\xader\ncafe\u0301\n")) == "می\u200cروم | tiger | café"


def test_the_encodings_fit_one_menu_and_each_can_be_chosen():
    assert len(encoding_options("koi8-u")) <= 25
    for codec in encoding_options("utf-8"):
        assert brief(read("cat,pet\ndog,friend".encode(codec), encoding=codec)) == "cat=pet | dog=friend"
    with pytest.raises(UserError, match="encoding"):
        read("cat", encoding="rot13")
