import pytest

from bot.errors import UserError
from bot.importers import ENCODINGS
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
    ("koi8_r", "кошка,cat\nсобака,dog\nмолоко,milk"),
    ("cp866", "кошка,cat\nсобака,dog\nмолоко,milk"),
    ("cp1253", "γάτα,cat\nσκύλος,dog\nνερό,water"),
    ("cp1254", "ışık,light\ndağ,mountain\nçiçek,flower"),
    ("cp1255", "חתול,cat\nכלב,dog\nמים,water\nשלום,peace"),
    ("cp1256", "قطة,cat\nكلب,dog\nمدرسة,school"),
    ("cp1257", "ąžuolas,oak\nkatė,cat\nžmonės,people"),
    ("cp874", "แมว,cat\nโรงเรียน,school\nหนังสือ,book"),
    ("cp932", "学校,school\nりんご,apple\n食べる,eat"),
    ("euc_jp", "学校,school\nりんご,apple\n食べる,eat"),
    ("gb18030", "苹果,apple\n学校,school\n朋友,friend"),
    ("cp950", "蘋果,apple\n學校,school\n朋友,friend"),
    ("cp949", "사과,apple\n학교,school\n친구,friend"),
    ("mac_roman", "élève,pupil\nforêt,forest\ngarçon,boy"),
    ("cp850", "Brücke,bridge\nKäse,cheese\nFuß,foot"),
    ("utf-16-le", "кошка,cat\nсобака,dog"),
    ("utf-16-be", "苹果,水果\n学校,地方"),
    ("utf-16", "niño,child"),
    ("utf-32", "niño,child"),
]


@pytest.mark.parametrize(("codec", "text"), LISTS)
def test_short_lists_in_any_code_page(codec, text):
    assert brief(read(text.encode(codec))) == text.replace(",", "=").replace("\n", " | ")


def test_lines_of_utf8_among_a_code_page():
    reading = read("Brücke,bridge\n".encode() + "Käse,cheese\n".encode("cp1252") + "żółw,turtle\n".encode())
    assert brief(reading) == "Brücke=bridge | Käse=cheese | żółw=turtle"


def test_a_close_guess_is_warned_of_and_can_be_corrected():
    data = "cat,pet\nmačka,cat\n".encode("cp1250")
    corrected = read(data, encoding="cp1250")
    assert (brief(corrected), corrected.encoding, warned(corrected)) == ("cat=pet | mačka=cat", "cp1250", [])
    assert warned(read("cat,pet\nдом,house\n".encode("cp1251"))) == [2]


def test_utf8_that_was_saved_again_as_windows_text_is_repaired():
    reading = read("cat,pet\ncafé,it’s a bar\n".encode().decode("cp1252"))
    assert (brief(reading), warned(reading)) == ("cat=pet | café=it’s a bar", [2])


def test_one_broken_byte_does_not_garble_a_utf8_file():
    reading = read("кошка,cat\nсобака,dog ".encode() + b"\xd0")
    assert ([entry.word for entry in reading.entries], warned(reading)) == (["кошка", "собака"], [2])


def test_joiners_stay_only_where_they_are_spelling():
    assert brief(read("می\u200cروم\nti\u200dg\xader\ncafe\u0301\n")) == "می\u200cروم | tiger | café"


def test_the_encodings_fit_one_menu_and_each_can_be_chosen():
    assert len(ENCODINGS) <= 24
    for codec in ENCODINGS:
        assert brief(read("cat,pet\ndog,friend".encode(codec), encoding=codec)) == "cat=pet | dog=friend"
    with pytest.raises(UserError, match="encoding"):
        read("cat", encoding="rot13")
