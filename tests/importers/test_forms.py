"""Model-written files in the shapes that teachers bring. Each case: the file, its entries, the lines warned of."""

import pytest

from tests.importers.reading import brief, raised, read

PETS = "cat=a small pet | dog=a loyal pet"

SEPARATED = {
    "commas in a meaning": ("cat:small, furry\ndog:loyal, big\n", "cat=small, furry | dog=loyal, big", []),
    "colons in every meaning": ("noon,time: 12\ndusk,time: late\n", "noon=time: 12 | dusk=time: late", []),
    "a time after a colon": ("noon: 12:00 in the day\n", "noon=12:00 in the day", []),
    "semicolons in meanings": ("cat, pet; feline\ndog, pet; hound\n", "cat=pet; feline | dog=pet; hound", []),
    "commas in words": ("go, went - gehen\nsee, saw - sehen\n", "go, went=gehen | see, saw=sehen", []),
    "plural endings": ("der Hund, -e;dog\ndie Katze, -n;cat\n", "der Hund, -e=dog | die Katze, -n=cat", []),
    "mixed dashes": (
        "cat – a small pet\ndog - a loyal pet\nhen- a bird\nowl—a hunter",
        f"{PETS} | hen=a bird | owl=a hunter",
        [],
    ),
    "a dash in a meaning": ("cat – a pet - small\ndog – a pet\n", "cat=a pet - small | dog=a pet", []),
    "one odd separator": ("cat - a small pet\ndog: a loyal pet\nhen - a bird\n", f"{PETS} | hen=a bird", [2]),
    "one dash among commas": (
        "cat,a small pet\ndog,a loyal pet\nhen - a bird, fat\n",
        f"{PETS} | hen=a bird, fat",
        [3],
    ),
    "tabs as padding": (
        "cat\t\t\ta small pet\ndog\t\ta loyal pet\nhippopotamus\tbig\n",
        f"{PETS} | hippopotamus=big",
        [],
    ),
    "spaces as padding": ("cat    a small pet\ndog    a loyal pet\n", PETS, []),
    "dot leaders": ("cat.......a small pet\ndog....a loyal pet\n", PETS, []),
    "bare hyphens": ("cat-a small pet\ndog-a loyal pet\n", PETS, []),
    "brackets": ("cat (a small pet)\ndog (a loyal pet)\n", PETS, []),
    "only a space": ("cat a small pet\ndog a loyal pet\n", PETS, []),
    "parts of speech": (
        "abate v. to lessen, ease\nbrisk (adj.) quick\n",
        "abate=to lessen, ease | brisk=quick",
        [],
    ),
    "part of speech then dash": ("cat (n.) - a small pet\ndog (noun) - a loyal pet\n", PETS, []),
    "part of speech between dashes": ("cat - n. - a small pet\ndog - n. - a loyal pet\n", PETS, []),
    "pronunciation": ("cat /kæt/ - a small pet\ndog [dɒɡ] - a loyal pet\n", PETS, []),
    "Chinese after a space": (
        "apple 苹果，水果\nice cream 冰淇淋\n",
        "apple=苹果，水果 | ice cream=冰淇淋",
        [],
    ),
    "Chinese dictionary lines": (
        "abandon [ə'bændən] vt.丢弃；放弃，抛弃\n"
        "able [ˈeibl] a.有能力的；出色的\nabout [ə'baut] prep.关于；在…周围\n",
        "abandon=丢弃；放弃，抛弃 | able=有能力的；出色的 | about=关于；在…周围",
        [],
    ),
    "Russian after a space": ("cat кошка\nlook after заботиться\n", "cat=кошка | look after=заботиться", []),
    "wide commas": ("苹果，apple\n香蕉，banana\n", "苹果=apple | 香蕉=banana", []),
    "a quoted cell over lines": ('cat,"a small\npet"\nI,me\n', "cat=a small\npet | I=me", [3]),
    "a space before quotes": (
        'cat, "small, furry"\ndog, "says ""woof"""\n',
        'cat=small, furry | dog=says "woof"',
        [],
    ),
    "an unclosed quote": ('cat,"a small pet\ndog,a loyal pet\nhen,"a bird"\n', f"{PETS} | hen=a bird", [1]),
    "quotes inside a meaning": (
        'cat,"meow" is its cry\ndog,6" tall\n',
        'cat="meow" is its cry | dog=6" tall',
        [],
    ),
    "curly quotes": ("“cat”,“small, furry”\n“dog”,“loyal”\n", "cat=small, furry | dog=loyal", []),
    "single quotes": ("'cat','a small pet'\n'dog','a loyal pet'\n", PETS, []),
    "whole lines quoted": ('"cat,a small pet"\n"dog,a loyal pet"\n', PETS, []),
    "padded by a spreadsheet": ("cat - a small pet,,\ndog - a loyal pet,,\n", PETS, []),
    "numbers are no meanings": ("twelve,12\nforty,40\n", "twelve | forty", []),
    "thousands": (
        "mile,about 1,600 metres\nton,1,000 kilos\n",
        "mile=about 1,600 metres | ton=1,000 kilos",
        [],
    ),
    "one line": ("opulence,great wealth", "opulence=great wealth", []),
    "one meaning for all": ("big,large\nhuge,large\nvast,large\n", "big=large | huge=large | vast=large", []),
    "lines that could be words": ("cat,dog,hen\nowl,fox,bee\n", "cat=dog,hen | owl=fox,bee", ["shape"]),
    "a missing meaning": (
        "cat,a small pet\nhen,\ndog,a loyal pet\n",
        "cat=a small pet | hen | dog=a loyal pet",
        [2],
    ),
    "a missing word": ("cat,a small pet\n,a bird\ndog,a loyal pet\n", PETS, [2]),
    "a few meanings": ("cat\ndog\nhen - a bird\nowl\nfox\n", "cat | dog | hen=a bird | owl | fox", []),
    "a wrapped meaning": ("cat - a small\n    pet\ndog - a loyal pet\n", PETS, [2]),
    "a long wrapped meaning": (
        "cat - a small pet\nthat likes to sleep all day\ndog - a pet\n",
        "cat=a small pet that likes to sleep all day | dog=a pet",
        [2],
    ),
    "examples under words": (
        "cat - a small pet\nExample: The cat slept.\ndog - a loyal pet\nExample: A dog barked.\n",
        PETS,
        [],
    ),
    "meanings on the next line": ("cat\na small pet\ndog\na loyal pet\n", PETS, []),
    "blocks": ("perro\ndog\n\ngato\ncat\n\npato\nduck\n", "perro=dog | gato=cat | pato=duck", []),
    "a dictionary": (
        "abase v. To lower, or degrade.\nabbey n. Buildings: monks\nable adj. Fit\n",
        "abase=To lower, or degrade. | abbey=Buildings: monks | able=Fit",
        [],
    ),
    "one line with no part of speech": (
        "abandon v.放弃\nability n.能力\nice cream 冰淇淋\n",
        "abandon=放弃 | ability=能力 | ice cream=冰淇淋",
        ["word"],
    ),
    "numbered blocks": (
        "1. cat\n  a small pet\n  The cat slept.\n2. dog\n  a loyal pet\n  A dog barks.\n",
        PETS,
        [],
    ),
    "a code fence": ("```csv\ncat,a small pet\ndog,a loyal pet\n```\n", PETS, []),
    "colour codes": ("cat,\x1b[32ma small pet\x1b[0m\ndog,a loyal pet\n", PETS, []),
    "closing semicolons": ("cat,a small pet;\ndog,a loyal pet;\n", PETS, []),
    "labelled lines": (
        "Word: cat\nDefinition: a small pet\n\nWord: dog\nDefinition: a loyal pet\n",
        PETS,
        [],
    ),
    "a word and colon above": ("cat:\n  a small pet\ndog:\n  a loyal pet\n", PETS, []),
}

DECORATED = {
    "numbering": ("1) cat: a small pet\n2.dog: a loyal pet\n", PETS, []),
    "numbering from Word": ("1.\tcat - a small pet\n2.\tdog - a loyal pet\n", PETS, []),
    "bare numbers": ("1 cat - a small pet\n2 dog - a loyal pet\n", PETS, []),
    "numbers with the same dash": ("1 - cat - a small pet\n2 - dog - a loyal pet\n", PETS, []),
    "numbers with another mark": ("1 - cat: a small pet\n2 - dog: a loyal pet\n", PETS, []),
    "letters": ("a. cat = a small pet\nb. dog = a loyal pet\n", PETS, []),
    "bullets": ("• cat – a small pet\n•\tdog – a loyal pet\n", PETS, []),
    "indented dashes": ("  - cat - a small pet\n  - dog - a loyal pet\n", PETS, []),
    "Markdown": ("# Pets\n\n- **cat**: a small pet\n- **dog:** a loyal pet\n", PETS, []),
    "a Markdown table": (
        "## Pets\n| Word | Meaning |\n|---|:--|\n| cat | a small pet |\n| **dog** | a loyal pet |\n",
        PETS,
        [],
    ),
    "sections": ("Unit 1: Pets\ncat: a small pet\n\nUnit 2: More\ndog: a loyal pet\n", PETS, []),
    "capital sections": ("SMALL\ncat,a small pet\nLOYAL\ndog,a loyal pet\n", PETS, [1, 3]),
    "a title with a comma": ("Our pets, autumn term\n\ncat,a small pet\ndog,a loyal pet\n", PETS, [1]),
    "a title with a dash": ("Year 4 - Ms Lee\ncat - a small pet\ndog - a loyal pet\n", PETS, []),
    "a worksheet": (
        "Name: ________  Date: ______\nLearn these words for Friday.\n\ncat - a small pet\ndog - a loyal pet\n",
        PETS,
        [],
    ),
    "comments": ("#my list\ncat,a small pet\ndog,a loyal pet\n", PETS, []),
    "words like headings": (
        "week,7 days\nday,24 hours\nvocabulary,words you know\n",
        "week=7 days | day=24 hours | vocabulary=words you know",
        [],
    ),
    "meanings like headings": (
        "year - 365 days\nweek: 7 days\nday - 24 hours\nglossary - a word list\n",
        "year=365 days | week=7 days | day=24 hours | glossary=a word list",
        [2],
    ),
    "a footer": ("word,meaning\ncat,a small pet\ndog,a loyal pet\n\nTotal,2\n", PETS, [5]),
}

COLUMNS = {
    "languages": ("Español;English\nperro;dog\ngato;cat\n", "perro=dog | gato=cat", []),
    "Russian header": ("Слово;Перевод\ncat;кошка\n", "cat=кошка", []),
    "Japanese header": ("番号,単語,意味\n1,cat,猫\n", "cat=猫", []),
    "longer names": ("English word,Turkish translation\ncat,kedi\n", "cat=kedi", []),
    "meaning first": ("DEFINITION,TERM\na small pet,cat\na loyal pet,dog\n", PETS, []),
    "meaning first with no header": ("a small pet,cat\na loyal pet,dog\n", PETS, []),
    "clues": ("Clue,Answer\na small pet,cat\na loyal pet,dog\n", PETS, []),
    "an unknown header": (
        "Anifail,Ystyr\ncat,a small pet\ndog,a loyal pet\nhen,a bird\n",
        f"{PETS} | hen=a bird",
        [1],
    ),
    "an unknown header over numbers": ("Rhif,Gair,Ystyr\n1,cat,a small pet\n2,dog,a loyal pet\n", PETS, []),
    "half a header": ("word,in plain English\ncat,a small pet\ndog,a loyal pet\n", PETS, [1]),
    "an entry like a header": (
        "term,a part of the year\ncat,a pet\n",
        "term=a part of the year | cat=a pet",
        [],
    ),
    "the word word": ("word,a unit of language\ncat,a pet\n", "word=a unit of language | cat=a pet", []),
    "a list of languages": (
        "English,inglés\nFrench,francés\nGerman,alemán\n",
        "English=inglés | French=francés | German=alemán",
        ["word"],
    ),
    "lines above the header": (
        "Teacher:,Ms Lee\nClass:,7b\n\nWord,Meaning\ncat,a small pet\ndog,a loyal pet\n",
        PETS,
        [],
    ),
    "a repeated header": ("word,meaning\ncat,a small pet\nWord,Meaning\ndog,a loyal pet\n", PETS, []),
    "empty columns": (",,word,,meaning\n,,cat,,a small pet\n,,dog,,a loyal pet\n", PETS, []),
    "an index column": (",word,meaning\n0,cat,a small pet\n1,dog,a loyal pet\n", PETS, []),
    "labels with no header": ("1,A1,noun,cat,a small pet\n2,A2,noun,dog,a loyal pet\n", PETS, []),
    "a topic first": (
        "pets,cat,a small pet\npets,dog,a loyal pet\npets,hen,a bird\nfood,egg,oval\n",
        f"{PETS} | hen=a bird | egg=oval",
        [],
    ),
    "a level last": ("cat,a small pet,1\ndog,a loyal pet,2\n", PETS, []),
    "a level after spilled commas": (
        "cat,small, furry,A1\ndog,loyal,A2\nhen,fat,A1\n",
        "cat=small, furry | dog=loyal | hen=fat",
        [],
    ),
    "spilled under a header": (
        "word,meaning\ncat,small, furry\ndog,loyal\n",
        "cat=small, furry | dog=loyal",
        [],
    ),
    "a reading column": ("会う\tあう\tto meet\n青い\tあおい\tblue\n", "会う=to meet | 青い=blue", []),
    "words and levels": ("word,level\ncat,easy\ndog,hard\n", "cat | dog", []),
    "words and parts of speech": ("cat,noun\nrun,verb\n", "cat | run", []),
    "words and counts": (
        "the,5000\nand,3000\nyou,2000\nthat,1500\nwas,900\nfor,800\n",
        "the | and | you | that | was | for",
        [],
    ),
    "a heading like a header": (
        "Unit 2: Things\ncat: a small pet\ndog: a loyal pet\nhen: a bird\n",
        f"{PETS} | hen=a bird",
        [],
    ),
    "a language among the words": (
        "Apfel,apple\nEnglisch,English\nHaus,house\nHund,dog\n",
        "Apfel=apple | Englisch=English | Haus=house | Hund=dog",
        [],
    ),
    "a bulleted word for word": ("• palabra – word\n• mano – hand\n", "palabra=word | mano=hand", []),
    "a dash before an example": (
        "cat - a pet (usage - the cat slept well)\ndog - a friend\n",
        "cat=a pet (usage - the cat slept well) | dog=a friend",
        [],
    ),
    "things and names": ("Country,Capital\nFrance,Paris\nSpain,Madrid\n", "France=Paris | Spain=Madrid", []),
    "numbered words": (
        "word1,meaning1\nword2,meaning2\nterm3,meaning3\n",
        "word1=meaning1 | word2=meaning2 | term3=meaning3",
        [],
    ),
    "a capital on the first row": (
        "Cat,Small pet\ndog,pet\nhen,bird\nowl,bird\n",
        "Cat=Small pet | dog=pet | hen=bird | owl=bird",
        [],
    ),
    "a note in a far column": ("word,meaning\ncat,a small pet\ndog,a loyal pet,,check\n", PETS, []),
    "questions": (
        "What pet purrs?\tcat\nWhat pet barks?\tdog\n",
        "cat=What pet purrs? | dog=What pet barks?",
        [],
    ),
    "side by side": ("Word,Meaning,,Word,Meaning\ncat,a small pet,,dog,a loyal pet\n", PETS, []),
    "a column for each week": ("Week 1,Week 2\ncat,dog\nhen,owl\n", "cat | dog | hen | owl", []),
}

EXPORTS = {
    "Excel's separator line": ("sep=;\nword;meaning\ncat;a small pet\ndog;a loyal pet\n", PETS, []),
    "Quizlet on one line": ("cat,a small pet;dog,a loyal pet;", PETS, []),
    "Quizlet with tabs and semicolons": ("cat\ta small pet;dog\ta loyal pet;", PETS, []),
    "Quizlet with empty lines": ("cat\ta small pet\n\ndog\ta loyal pet\n\n", PETS, []),
    "colons on one line": ("cat: a small pet, dog: a loyal pet", PETS, []),
    "Anki": (
        "#separator:tab\n#html:true\n#guid column:1\n#tags column:4\n"
        'x;f$1\t<div>cat</div>\ta small&nbsp;pet<img src="c.jpg">\tzoo\n'
        "q,8!\tdog[sound:d.mp3]\ta <i>loyal</i> pet\t\n",
        PETS,
        [],
    ),
    "Anki with named columns": (
        "#separator:Semicolon\n#columns:Back;Front\na small pet;cat\na loyal pet;dog\n",
        PETS,
        [],
    ),
    "older Anki": ("cat\ta <b>small</b> pet\ndog\ta loyal pet<br>\n", PETS, []),
    "angle brackets": ("less,a < b\ntag,<b> makes bold\n", "less=a < b | tag=<b> makes bold", []),
    "Kotoba readings": (
        'Question,Answers,Comment,Instructions,Render as\n明日,"あした,あす",Tomorrow,Type the reading!,Image\n',
        "明日=Tomorrow",
        [],
    ),
    "Kotoba questions": (
        'Question,Answers,Comment,Instructions,Render as\nWhich pet purrs?,"cat,kitten",,Type it!,Text\n',
        "cat=Which pet purrs?",
        [],
    ),
    "JSON objects": (
        '[{"id": 1, "word": "cat", "definition": "a small pet"}, '
        '{"id": 2, "word": "dog", "definition": "a loyal pet"}]',
        PETS,
        [],
    ),
    "one JSON object": ('{\n"cat": "a small pet",\n"dog": "a loyal pet"\n}', PETS, []),
}

WORDS = {
    "spelling is kept": (
        "Halloween\nTRUE\nnull\nwell-known\n'tis\n",
        "Halloween | TRUE | null | well-known | 'tis",
        [],
    ),
    "a header": ("Words\ncat\ndog\n", "cat | dog", []),
    "a title": ("Farm animals\n\ncat\ndog\nhen\n", "cat | dog | hen", []),
    "a title with a colon": ("Spelling words: week 3\ncat\ndog\n", "cat | dog", []),
    "sections": ("Pets\ncat\ndog\n\nBirds\nhen\nowl\n", "cat | dog | hen | owl", [1, 5]),
    "perhaps a title": ("Animals\ncat\ndog\nhen\n", "Animals | cat | dog | hen", [1]),
    "after headings": (
        "Week 1: cat, dog, hen\nWeek 2: fox, bee, ant\n",
        "cat | dog | hen | fox | bee | ant",
        [],
    ),
    "below headings": (
        "Week 1\ncat dog hen owl\nWeek 2\nfox bee ant\n",
        "cat | dog | hen | owl | fox | bee | ant",
        [],
    ),
    "counts": ("the 90\nof 80\nand 70\nto 60\nin 50\n", "the | of | and | to | in", []),
    "one line of commas": ("cat, dog, ice cream, hen", "cat | dog | ice cream | hen", []),
    "one line of spaces": ("cat dog hen owl", "cat | dog | hen | owl", []),
    "long lines of commas": (
        "cat,dog,hen,owl,fox,bee,\nant,elk,emu\n",
        "cat=dog,hen,owl,fox,bee | ant=elk,emu",
        ["shape"],
    ),
    "trailing commas": ("cat,\ndog,\nhen\n", "cat | dog | hen", []),
    "quoted": ('"cat",\n"dog",\n"hen"\n', "cat | dog | hen", []),
    "some phrases": (
        "cat\nice cream\ndog\nWater, please\nhen\n",
        "cat | ice cream | dog | Water, please | hen",
        [],
    ),
    "phrasal verbs": ("give up\nlook after\nput up with\n", "give up | look after | put up with", []),
    "idioms": (
        "break the ice\nspill the beans\na piece of cake\n",
        "break the ice | spill the beans | a piece of cake",
        [],
    ),
    "articles": ("el perro\nla casa\n", "el perro | la casa", []),
    "two words a line": ("ice cream\nblack cat\n", "ice cream | black cat", ["shape"]),
    "phrases under a header": (
        "word\nblack forest cake\nhot cross bun\n",
        "black forest cake | hot cross bun",
        [],
    ),
    "hyphenated": ("well-known\nice-cold\npart-time\n", "well-known | ice-cold | part-time", []),
    "numbered in columns": ("1. cat    3. hen\n2. dog    4. ice cream\n", "cat | hen | dog | ice cream", []),
    "numbered on one line": ("1. cat 2. dog 3. ice cream", "cat | dog | ice cream", []),
    "a number column": ("1,cat\n2,dog\n", "cat | dog", []),
    "levels after parts of speech": (
        "about prep., adv. A1\nabove prep. A1, adv. A2\nact v. B1\n",
        "about | above | act",
        [],
    ),
    "JSON": ('["cat", "dog"]', "cat | dog", []),
}

CASES = {
    f"{group}: {name}": case
    for group, cases in {
        "separated": SEPARATED,
        "decorated": DECORATED,
        "columns": COLUMNS,
        "exports": EXPORTS,
        "words": WORDS,
    }.items()
    for name, case in cases.items()
}


@pytest.mark.parametrize(("text", "entries", "lines"), CASES.values(), ids=CASES)
def test_form(text, entries, lines):
    reading = read(text)
    assert (brief(reading), raised(reading)) == (entries, lines)


@pytest.mark.parametrize(
    "mark",
    [
        ",",
        ";",
        "\t",
        "|",
        ":",
        "=",
        " - ",
        " – ",
        "—",
        " = ",
        "::",
        "--",
        ";;",
        "|||",
        "###",
        " -> ",
        "=>",
        " ~ ",
        " / ",
    ],
)
def test_any_separator_parts_meanings_and_pairs(mark):
    assert brief(read(f"cat{mark}a small pet\ndog{mark}a loyal pet\n")) == PETS
    for between in ("\n", " "):
        pairs = read(between.join([f"tca{mark}cat", f"cei mcrea{mark}ice cream", f"gdo{mark}dog"]))
        assert [(e.scramble, e.word) for e in pairs.entries] == [
            ("tca", "cat"),
            ("cei mcrea", "ice cream"),
            ("gdo", "dog"),
        ]
        assert pairs.kind == "pairs"


@pytest.mark.parametrize(
    "text",
    [
        "tca cat\ngdo dog",
        "tca-cat\ngdo-dog",
        "cat:tca\ndog:gdo",
        "Answer,Scrambled word\ncat,tca\ndog,gdo",
        "1. tca = cat\n2. gdo = dog",
        "tca:cat, gdo:dog",
        "tca cat gdo dog",
    ],
)
def test_pairs_are_known_by_their_letters(text):
    assert [(e.scramble, e.word) for e in read(text).entries] == [("tca", "cat"), ("gdo", "dog")]


def test_look_alike_translations_are_not_pairs():
    assert (
        read("animal,animal\nhotel,hotel\ncentre,center\nnation,nación\nfamily,familia\ndog,perro\n").kind
        == "meanings"
    )


@pytest.mark.parametrize(
    "text",
    [
        "word,meaning,sentence\ncat,a pet,The cat slept.\n",
        "Example\tTerm\tDefinition\nThe cat slept.\tcat\ta pet\n",
        "cat,a pet,The cat slept.\ndog,a friend,My dog barks.\n",
        "cat - a pet - The cat slept.\ndog - a friend - My dog barks.\n",
        "cat - a pet\ne.g. The cat slept.\ndog - a friend\n",
        "cat\tThe cat slept.\ta pet\ndog\tMy dog barks.\ta friend\n",
    ],
)
def test_example_sentences_are_kept(text):
    entry = read(text).entries[0]
    assert (entry.word, entry.meaning, entry.sentence) == ("cat", "a pet", "The cat slept.")


def test_pairs_may_have_meanings_and_sentences():
    reading = read("scramble,word,meaning,sentence\nbta,bat,a flying mammal,A bat flew by.\n")
    entry = reading.entries[0]
    assert (reading.kind, reading.warnings) == ("pairs", ())
    assert (entry.scramble, entry.word, entry.meaning, entry.sentence) == (
        "bta",
        "bat",
        "a flying mammal",
        "A bat flew by.",
    )
