"""What columns are called, in lower case and without accents on Latin letters."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal

from bot.importers.table.headings import is_section

Name = Literal[
    "word", "subject", "meaning", "scramble", "sentence", "question", "answer", "language", "note",
    "reading", "unit", "topic", "other",
]  # fmt: skip

_NAMES: dict[Name, str] = {
    "word": """
        word words term terms vocabulary vocab expression phrase headword lemma
        spelling spellings keyword front idiom kanji hanzi simplified target entry
        concept unscrambled wort worter begriff vokabel vokabeln vorderseite
        palabra palabras termino vocabulario mot mots terme vocabulaire recto
        parola parole termine vocabolo palavra palavras termo woord woorden begrip
        ord sana slowo slowko slowka wyraz slovo slovicko szo cuvant kelime sozcuk
        kata rijec слово слова термин термін λεξη λεξεις 単語 語彙 言葉 表現 用語 漢字 单词
        词语 词汇 生词 汉字 單字 單詞 詞彙 한자 단어 어휘 كلمة الكلمة מילה शब्द คำศัพท์ کلمه واژه
    """,
    "meaning": """
        meaning meanings means definition definitions def defn translation
        translations gloss explanation description desc back sense
        capital bedeutung
        ubersetzung erklarung ruckseite significado definicion traduccion
        signification sens traduction verso significato definizione traduzione
        definicao traducao betekenis vertaling definitie betydelse oversattning
        betydning oversettelse merkitys kaannos znaczenie tlumaczenie definicja
        vyznam preklad jelentes traducere anlam anlami ceviri tanim arti makna
        nghia znacenje значение перевод определение значення переклад σημασια
        μεταφραση ορισμος 意味 訳 和訳 定義 意思 释义 含义 翻译 解释 定义 词义 釋義 翻譯 解釋 뜻 의미 해석 معنى
        المعنى الترجمة تعريف משמעות פירוש תרגום अर्थ ความหมาย معنی
    """,
    "subject": "name item infinitive country state element animal object",
    "scramble": "scramble scrambled scrambles anagram anagrams jumble jumbled shuffled anagramm anagrama puzzle",
    "sentence": """
        sentence sentences example examples usage context beispiel beispielsatz
        satz ejemplo oracion exemple esempio exemplo voorbeeld voorbeeldzin
        przyklad zdanie priklad ornek cumle пример предложение приклад παραδειγμα
        例文 例句 예문 مثال
    """,
    "question": "question questions prompt frage pregunta domanda pergunta вопрос",
    "answer": "answer answers solution antwort losung respuesta reponse risposta resposta ответ",
    "language": """
        english spanish french german italian portuguese dutch russian polish
        czech turkish greek latin arabic hebrew chinese mandarin japanese korean
        vietnamese thai hindi swedish norwegian danish finnish hungarian romanian
        ukrainian indonesian welsh irish persian farsi catalan croatian slovak
        bulgarian serbian tagalog swahili urdu bengali maori lithuanian latvian
        estonian englisch deutsch franzosisch spanisch italienisch latein russisch
        ingles espanol castellano frances aleman italiano portugues anglais
        francais allemand espagnol italien inglese francese tedesco spagnolo
        engels nederlands frans duits spaans angielski polski niemiecki cesky
        cestina anglicky anglictina ingilizce turkce almanca svenska engelska
        norsk dansk engelsk suomi englanti magyar angol romana cymraeg gaeilge
        английский русский немецкий англійська українська ελληνικα αγγλικα 英語 日本語
        英语 英文 中文 汉语 영어 한국어 العربية الإنجليزية עברית אנגלית en eng es fr de ru pl
        pt ja jp zh ko tr nl hangul 한글
    """,
    "note": "clue clues hint hints synonym synonyms comment comments note notes sinonimo",
    "reading": """
        reading readings kana hiragana furigana romaji romanization romanisation pinyin
        読み 読み方 よみ ふりがな かな 拼音 히라가나
    """,
    "unit": """
        wk ch chap chp kap lek
        unit units week lesson chapter module lektion kapitel woche einheit unidad leccion semana capitulo
        unite lecon chapitre semaine unita lezione capitolo settimana unidade licao hoofdstuk lekcja
        rozdzial lekce hafta урок глава неделя раздел ενοτητα μαθημα 課 単元 课 单元 單元 단원 과 الوحدة الدرس
    """,
    "topic": "topic topics theme category deck section thema kategorie tema categoria categorie тема 主题 주제",
    "other": """
        no nr num number id guid index rank page level
        cefr grade pos part speech type class tag tags
        pronunciation pron ipa phonetic
        phonetics transcription gender article plural frequency difficulty audio
        image picture source date antonym antonyms instructions render length
        letters points status traditional
        past participle nummer wortart artikel seite
        numero nivel niveau транскрипция номер 番号 品詞 序号 词性 音标
        번호 품사
    """,
}

NAMES: dict[str, Name] = {word: name for name, words in _NAMES.items() for word in words.split()}
LANGUAGES = _NAMES["language"].split()
# What languages call themselves. A header's other names are in its writer's own language.
OWN_NAMES = frozenset(
    """
    english deutsch espanol castellano francais italiano portugues nederlands polski cesky cestina turkce svenska
    norsk dansk suomi magyar romana cymraeg gaeilge русский українська ελληνικα 日本語
    中文 汉语 한국어 العربية עברית
    """.split()  # noqa: SIM905
)
FILLERS = frozenset(
    {"of", "in", "the", "as", "a", "it", "what", "new", "key", "list", "my", "correct", "sample", "short"}
    | {"simple", "student", "friendly", "original", "text", "s", "or", "and", "language", "vung", "cua", "le"}
)
_LONGEST_NAME = 40
# Between the words of `wordType` and `Examplepinyin`. A dialect or a reading in brackets is no part of a name.
_BETWEEN_WORDS = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])|\B(?<=xample)(?!s)|\([A-Z]{2,3}\)|\b\[\w+\]")
# When a name holds several, the first of these decides: `word type`, `meaning of the word`, `English word`.
_PRECEDENCE: tuple[Name, ...] = (
    "sentence", "scramble", "meaning", "reading", "unit", "topic", "other", "note", "answer", "question",
    "word", "language", "subject",
)  # fmt: skip


def words_of_name(cell: str) -> list[str]:
    """A column's name as the words of `header_names`."""
    lower = _BETWEEN_WORDS.sub(" ", cell).lower().replace("ı", "i").replace("ł", "l").replace("từ", "word")
    plain = re.sub(r"(?<=[a-zα-ω])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", lower))
    return list(filter(None, re.split(r"[\s\d_.,:;()/*#?'\"-]+", unicodedata.normalize("NFC", plain))))


def name_of(cell: str, *, exactly: bool = False) -> Name | None:
    """What a column of this name holds. With `exactly`, every word of the name must be known."""
    if len(cell) > _LONGEST_NAME:
        return None
    return _name_of_short(cell, exactly)


@lru_cache(maxsize=256)
def _name_of_short(cell: str, exactly: bool) -> Name | None:
    if cell in ("#", "№"):
        return "other"
    names = {NAMES.get(word) for word in words_of_name(cell) if word not in FILLERS}
    if exactly and (None in names or re.match("(?i)(?:an?|the) (?!word|meaning)", cell)):
        return None
    name = next((name for name in _PRECEDENCE if name in names), None)
    # `Week 1` and `word category` do not head columns of units.
    return "other" if name in ("unit", "topic") and ("word" in names or is_section(cell)) else name


def is_header_name(cell: str) -> bool:
    """Whether every word of the cell is one by which a column is named."""
    return name_of(cell, exactly=True) is not None
