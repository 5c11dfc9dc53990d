"""What is asked, what is not, and what each answer does. The files are model-written."""

import json

import pytest

from bot.importers import NO_COLUMN, Cause, Choices, Role, read_word_list
from bot.terminal.check import report
from tests.importers.files import xlsx
from tests.importers.reading import brief, by_unit, read, warned

ANIMALS = [["Spanish", "English"], ["el pato", "duck"], ["la rana", "frog"]]
FARM = "".join(
    f"{word},what we call a {word}\n"
    for word in ["barn", "cart", "plough", "hay", "oats", "pail", "yoke", "rake"]
)
PETS = [["el perro", "dog"], ["el gato", "cat"], ["el pez", "fish"], ["la tortuga", "turtle"]]
FOOD = [["bread", "el pan"], ["cheese", "el queso"], ["milk", "la leche"], ["egg", "el huevo"]]
SETS = "ab,1\ncd,1\nef,1\ngh,1\nij,2\nkl,2\nmn,2\nop,2\n"

# The file, what is asked about, and how the reading starts after each answer.
ASKED = {
    "two languages": (
        "Français;Allemand\nle pain;das Brot\n",
        "word",
        ["das Brot=le pain", "le pain=das Brot"],
    ),
    "English first, with no header": (
        "duck,pato\nfrog,rana\nbee,abeja\n",
        "word",
        ["duck=pato", "pato=duck"],
    ),
    "sentences as the words": (
        "Front,Back\nIt swims and says quack.,duck\nIt hops and is green.,frog\n",
        "word",
        ["It swims", "duck=It swims"],
    ),
    "two columns that may explain": (
        "Word,French,German\nduck,canard,Ente\n",
        "meaning",
        ["duck=canard", "duck=Ente"],
    ),
    "a full column beside few meanings": (
        "Word,Meaning,Notes\nbarn,,a shed\ncart,a wagon,it rolls\nhay,,dry grass\n",
        "meaning",
        ["barn | cart=a wagon", "barn=a shed"],
    ),
    "lists side by side": (
        "el pato\ta duck\tla rana\ta frog\nla vaca\ta cow\tel lobo\ta wolf\n",
        "meaning",
        ["el pato=a duck | la v", "el pato=a frog", "el pato=la rana", "el pato=a duck | la r"],
    ),
    "one meaning for many": (
        "".join(f"{w},large\n" for w in ("big", "huge", "vast", "great", "giant", "bulky")),
        "meaning",
        ["big | huge", "big=large"],
    ),
    "a translation and a definition": (
        "French,English,Definition\neau,water,a drink\n",
        "meaning",
        ["eau=a drink", "eau=water"],
    ),
    "commas between words": ("barn,cart,hay\noats,pail,yoke\n", "shape", ["barn=cart,hay", "barn | cart"]),
    "notes in brackets": ("bark (dog)\nseal (animal)\n", "shape", ["bark=dog", "bark (dog) | seal"]),
    "a sheet of marks": (
        xlsx([["Name", "Test 1"], ["Pupil A", 7], ["Pupil B", 9], ["Pupil C", 4]], ANIMALS),
        "parts",
        ["el pato=duck", "Name | Pupil A"],
    ),
    "a sheet of remarks": (
        xlsx([["Name", "Comment"], ["Pupil A", "was away"], ["Pupil B", "works hard"]], ANIMALS),
        "parts",
        ["el pato=duck", "Pupil A=was away"],
    ),
    "a sheet of addresses": (
        xlsx([["Pupil A", "a@example.org"], ["Pupil B", "b@example.org"]], ANIMALS),
        "parts",
        ["el pato=duck", "Pupil A"],
    ),
    "a sheet with a header of its own": (
        xlsx([["Item", "Note"], ["glue", "ordered"], ["paper", "used up"]], ANIMALS),
        "parts",
        ["glue=ordered", "el pato=duck"],
    ),
    "translations with several senses": (
        "hello\tbonjour, salut\nhappy\theureux, heureuse\nsmall\tpetit, petite\n",
        "word",
        ["hello=bonjour", "bonjour, salut=hello"],
    ),
    "translated phrases": (
        "to go shopping\tir de compras\nto do homework\thacer los deberes\nto sleep\techar una siesta\n",
        "word",
        ["to go shopping=", "ir de compras="],
    ),
    "two columns of spellings": (
        xlsx([["barn", "early"], ["cart", "heart"], ["yoke", "often"]]),
        "shape",
        ["barn=early", "barn | early"],
    ),
    "a column for each topic": (
        "Tools,Fruit\nrake,plum\nspade,pear\nhammer,cherry\n",
        "shape",
        ["rake=plum", "rake | plum"],
    ),
    "keys above long lists": (
        '{"pets": ["cat", "dog"], "farm": ["hen", "cow"]}',
        "shape",
        ["pets=", "cat | dog"],
    ),
    "a matching exercise": (
        "1. barn\tA. dry grass\n2. cart\tB. a big shed\n3. hay\tC. a small wagon\n",
        "meaning",
        ["barn | cart | hay", "barn=A. dry grass"],
    ),
    "links and prose": (
        f"{FARM}https://example.org/farm\nAsk your teacher if you need more.\n",
        "lines",
        ["barn=", "barn="],
    ),
}


def as_bytes(source):
    return source.encode() if isinstance(source, str) else source


@pytest.mark.parametrize(("source", "doubt", "starts"), ASKED.values(), ids=ASKED)
def test_each_answer_gives_its_own_reading_and_settles_the_question(source, doubt, starts):
    reading = read(source)
    question = reading.questions[0]
    answered = [read_word_list(as_bytes(source), answer.choices) for answer in question.answers]
    assert question.doubt == doubt
    assert [brief(each)[: len(start)] for each, start in zip(answered, starts, strict=True)] == starts
    assert answered[0].entries == reading.entries
    assert len({each.entries for each in answered}) == len(answered)
    assert all(answer.label and answer.sample for answer in question.answers)
    assert doubt not in [later.doubt for each in answered for later in each.questions]


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        (
            "Week,Unit,Word\n1,1,barn\n2,1,cart\n3,2,hay\n",
            "1: barn cart | 2: hay",
            "1: barn | 2: cart | 3: hay",
        ),
        (
            f"Word,Box\n{SETS}",
            "-: ab cd ef gh ij",
            "1: ab cd ef gh | 2",
        ),
    ],
)
def test_a_column_that_could_be_the_unit_is_offered(text, first, second):
    (question,) = read(text).questions
    one, other = (by_unit(read_word_list(text.encode(), answer.choices)) for answer in question.answers)
    assert (one[: len(first)], other[: len(second)]) == (first, second)


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ("English,French\nduck,le canard\n", "le canard=duck"),
        ("word,meaning\nonce in a blue moon,rarely\n", "once in a blue moon=rarely"),
        ("Term,Definition\nbat,a club\nbat,a mammal\nbat,to hit\n", "bat=a club; a mammal; to hit"),
        (
            "word,grade,meaning\nbat,A,a club\nhay,B,grass\nhen,C,a bird\n",
            "bat=a club | hay=grass | hen=a bird",
        ),
        ("Polish,English,Spanish\nkot,cat,gato\n", "kot=cat"),
        ("French,English\neau,water\nEnglish,French\nbread,pain\n", "eau=water | pain=bread"),
        (
            "Timestamp,Your name,Your word,What does it mean?\n"
            "2024/03/01 9:05:00 AM,Pupil A,barn,a big shed\n2024/03/01 9:06:00 AM,Pupil B,hay,dry grass\n",
            "barn=a big shed | hay=dry grass",
        ),
        (
            "eau : water : oh\nlait : milk : leh\nchien : dog : shee-an\noiseau : bird : wah-zo\n",
            "eau=water | lait=milk | chien=dog | oiseau=bird",
        ),
        ("pato,duck\nrana,frog\nabeja,bee\n", "pato=duck | rana=frog | abeja=bee"),
        ("Word,Definition,Translation\nduck,a bird,Ente\n", "duck=a bird"),
        (
            "German,English,Second meaning\nEnte,duck,\nBank,bench,bank\nEi,egg,\n",
            "Ente=duck | Bank=bench | Ei=egg",
        ),
        ("Infinitive,English,yo,tú\nver,to see,veo,ves\n", "ver=to see"),
        ("Spanish,English\nbajo(a),short\nme duele(n),it hurts\n", "bajo(a)=short | me duele(n)=it hurts"),
        ('#html:true\n"A {{c1,2::<b style=""color: red"">duck</b>}} swam."\ta bird\n', "duck=a bird"),
        ("Romaji,Kana,Kanji,English\nneko,ねこ,猫,cat\nhai,,,yes\n", "猫=cat | hai=yes"),
        ("Arabic,English\nنعم، شكرا,Yes please\nبيت,house\n", "نعم، شكرا=Yes please | بيت=house"),
        ("---\ntitle: Farm\nlayout: page\n---\nbarn: a big shed\n", "barn=a big shed"),
        (
            '[{"word": "duck", "senses": [{"pos": "n", "meaning": "a bird"}, {"meaning": "dodge"}]},]',
            "duck=a bird; dodge",
        ),
        ('[{"french": "eau", "english": "water", "examples": [{"french": "De l’eau !"}]}]', "eau=water"),
        (
            '{"word": "duck", "meaning": "a bird"}\n{"word": "hay", "meaning": "grass"}\n',
            "duck=a bird | hay=grass",
        ),
    ],
)
def test_a_clear_list_is_read_and_asked_nothing(text, entries):
    reading = read(text)
    assert (brief(reading), reading.questions) == (entries, ())


@pytest.mark.parametrize(
    "source", [xlsx(PETS, FOOD), "\n".join(map(",".join, [*PETS, [], *FOOD]))], ids=["sheet", "block"]
)
def test_rows_with_swapped_columns_are_asked_about(source):
    question = read(source).questions[-1]
    turned, kept = (read_word_list(as_bytes(source), answer.choices) for answer in question.answers)
    assert (question.doubt, turned.entries) == ("order", read(source).entries)
    assert [entry.word for entry in turned.entries[3:5]] == ["la tortuga", "el pan"]
    assert [entry.word for entry in kept.entries[3:5]] == ["la tortuga", "bread"]


def test_a_chosen_meaning_leaves_out_the_column_after_it():
    assert brief(read("eau - water - oh\nlait - milk - leh\nnez - nose\n", meaning_column=1)) == (
        "eau=water | lait=milk | nez=nose"
    )


def test_tables_side_by_side_are_units():
    reading = read(
        "Pets,,,Food,,\nねこ,cat,猫,みず,water,水\nいぬ,dog,犬,パン,bread,\nとり,bird,鳥,にく,meat,肉\n"
    )
    assert (by_unit(reading), reading.entries[0].meaning) == (
        "Pets: ねこ いぬ とり | Food: みず パン にく",
        "cat",
    )


def test_comments_are_no_samples_and_no_units():
    text = "# My list\n# Format: one;other\n\n## Pets\ndog;Hund\ncat;Katze\n\n## Food\nbread;Brot\n"
    (question,) = read(text).questions
    assert [answer.sample for answer in question.answers] == ["dog · cat · bread", "Hund · Katze · Brot"]
    assert by_unit(read(text)) == "Pets: dog cat | Food: bread"


def test_furigana_in_a_reading_or_a_sentence_loses_its_brackets():
    (entry,) = read(
        "Expression\tReading\tMeaning\tExample\nお茶\tお茶[おちゃ]\ttea\tお茶を 飲[の]む\n"
    ).entries
    assert (entry.reading, entry.sentence) == ("おちゃ", "お茶を飲む")


def test_a_footer_is_left_out_with_a_warning_and_can_be_kept():
    text = "duck,a bird\nhay,dry grass\nTotal words:,2\n"
    assert (brief(read(text)), warned(read(text))) == ("duck=a bird | hay=dry grass", [3])
    assert len(read(text, kept_lines=frozenset({(0, 3)})).entries) == 3


def test_every_role_can_be_given_a_column_or_none():
    data = "Kanji,A,B,C,Unit,Meaning\n猫,neko,cat,A cat sat.,1,pet\n".encode()
    choices = Choices()
    for role, column in ((Role.READING, 1), (Role.MEANING, 2), (Role.SENTENCE, 3), (Role.UNIT, NO_COLUMN)):
        choices = choices.with_column(role, column)
    roles = [column.role for column in read_word_list(data, choices).columns]
    assert roles == ["word", "reading", "meaning", "sentence", "unused", "unused"]
    assert choices.with_column(Role.WORD, 2).columns == {
        "word": 2,
        "reading": 1,
        "sentence": 3,
        "unit": NO_COLUMN,
    }


def test_warnings_are_grouped_by_cause():
    groups = read("duck\nduck\nduck\naaa\n").grouped_warnings()
    assert [(group[0].cause, len(group)) for group in groups] == [(Cause.UNPLAYABLE, 1), (Cause.REPEAT, 2)]


def test_check_lists_the_questions_and_says_what_it_took(capsys):
    reading = read("Nr,Deutsch,Englisch\n1,die Ente,duck\n")
    report(reading, as_json=True)
    (question,) = json.loads(capsys.readouterr().out)["questions"]
    assert question["message"] == "Which are students learning: “duck” or “die Ente”?"
    assert question["choices"] == [
        {"label": "Englisch", "sample": "duck"},
        {"label": "Deutsch", "sample": "die Ente"},
    ]
    report(reading, as_json=False)
    assert "I took: Englisch (duck).\nNot used: the column “Nr”." in capsys.readouterr().err
