"""Other ways to spell a right answer: `Schluessel`, `xue2xiao4`, `gakkou`, `color`, unstressed Russian."""

import re
import unicodedata

import regex

from bot.engine.spelling.folding import fold, plain_form
from bot.engine.spelling.matching import match_key

# Only after vowels, and only the acute and grave: `й` and the Macedonian `ѓ` are letters of their own.
_STRESS = re.compile(r"(?<=[аеёиоуыэюяіїєАЕЁИОУЫЭЮЯІЇЄ])[\u0300\u0301]")
_AS_TWO_LETTERS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_PINYIN_V = re.compile(r"[ǖǘǚǜ]|(?<=[ln])ü(?=[eēéěè]|$)")
# A Persian keyboard has one letter for the Arabic `ي` and `ى`.
_PERSIAN_FINAL = re.compile(r"ی\b")
_TONES = {"\u0304": "1", "\u0301": "2", "\u030c": "3", "\u0300": "4"}
_NEUTRAL_TONES = "05"
_NUMBERED_SYLLABLE = re.compile(r"([a-z]+)([0-5]?)")
_NUMBERED_PINYIN = re.compile(r"(?:[a-z]*[aeiouv](?:ng?)?r?[0-5])+[a-z]*")
_SYLLABLE_END = re.compile(r"[aeiou]+(?:ng?)?r?$")

_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}ー]+")
_ROMAJI = re.compile(r"(?:(?:([kstpgzdb])\1?|[nhmrfv])?y?[aiueo]|w[aieo]|n(?![aiueoy]))+")
_LONG_VOWELS = str.maketrans(dict(zip("āīūēōâîûêô", (f"{vowel}ー" for vowel in "aiueo" * 2), strict=True)))
# は and へ are said `wa` and `e` as particles: at the end of a greeting, or anywhere in a sentence.
_PARTICLE = re.compile(r"(?<=..)は$|(?<=.)[はへ](?=.{4})")
# ん before a vowel is a syllable of its own: `kin'en` is not `kinen`. Its mark is a letter, to outlast folding.
_SYLLABIC_N = re.compile(
    r"(?i)(?:(?<=n)['’ -]+|(?<=[んン]) ?|(?<=n)(?=wo))(?=wo|[aiueoāīūēōあいうえおをアイウエオ])"
)
_SYLLABLE_BREAK = "ʔ"
# A long vowel may be short at a word's end (`arigato`, but `shoujo` is not `shoujou`), and where English has it so.
_LONG_AT_END = re.compile(r"(?<=.{4})(?<![sz]y)([ou])\1(?=gozai|$)")
_LONG = re.compile(r"([ou])\1")
_SHORT_IN_ENGLISH = ("tookyoo", "kyooto", "oosaka", "koobe", "kyuusyuu", "zyuudoo", "toohu", "sumoo")
# In order, these bring kana's Unicode names, Hepburn and Kunrei to one spelling. An `x` marks a small kana.
_TO_ONE_ROMAJI = [
    (re.compile(rule.partition(">")[0]), rule.partition(">")[2])
    for rule in re.findall(
        r"\S+",
        r"xtu(.)>\1\1 hux>f (?<=[szt])ixe>ye (?<![^aiueon])ux>w [aiueo]x> sh>sy [tc]ch>tty ch>ty jy?>zy tsu>tu"
        r" fu>hu dz?(?=[iuy])>z (?<=[szt])yi>i m(?=[bmp])>n nn(?![aiueoy])>n wo>o (.)ー>\1\1 o(u|h(?![aiueoy]))>oo"
        r" ei>ee",
    )
]

# How a word starts, its British and its American middle, and how it ends.
_OUR_ENDS = "s?|ed|ing|ers?|ful|fully|less|abl[ey]|ites?|itism|hoods?|l?y|al"
_TWO_SPELLINGS = [
    ("arb|ard|arm|behavi|cand|clam|col|demean|endeav|fav|ferv|flav|glam|harb|hon", "our", "or", _OUR_ENDS),
    ("hum|lab|neighb|od|parl|rig|rum|sav|savi|splend|tum|val|vap|vig", "our", "or", _OUR_ENDS),
    (
        "calib|cent|fib|lust|meag|mit|och|sab|scept|somb|spect|theat|(?<!parking |gas )met|lit",
        "re",
        "er",
        "s?",
    ),
    (
        r"\w{2,}(?:[^\Waeiousvw]|has|thes)(?<!prom|prem|surm|\bdem|chem|advert|chast|expert|treat|pract|mort"
        r"|parad|merchand|franch|[^aeiour]r|\brer|exerc|prec|conc|exc|inc|circumc|desp|\bval)",
        *("is", "iz", "e[drs]?|ers|ing|able|ations?"),
    ),
    ("anal|catal|paral", "ys", "yz", "e[dr]?|ing"),
    (
        "cance|channe|counse|dia|equa|(?:re)?fue|jewe|labe|leve|marve|(?:re)?mode|peda|quarre|signa|tota|trave",
        "ll",
        "l",
        "ed|ing|[eo]rs?|ous",
    ),
    ("enro|fulfi|insti|disti|(?:ski|wi)(?=l+f)", "l", "ll", "s?|ments?|ful|fully"),
    ("def|off|pret", "ence", "ense", "s?|less"),
    ("anal|catal|dial", "ogue", "og", "s?"),
    (
        "an|arch|encyclop|h|leuk|orthop|p|medi|f",
        "ae",
        "e",
        r"mi[ac]|dic|ces|val|(?:sthe|olog|dia|mo[gpr])\w*",
    ),
    ("acknowledg|judg", "e", "", "ments?"),
    ("pract", "is", "ic", "ed|ing"),
    ("burn|dream|lean|leap|learn|spoil", "t", "ed", ""),
    ("gram|(?<!computer )program", "me", "", "s?"),
]
# Whole words. A `>` goes one way only, since not every check is a cheque.
_PAIRS = """
aeroplane=airplane ageing=aging aluminium=aluminum artefact=artifact axe=ax centred=centered cheque>check
chilli=chili cosy=cozy diarrhoea=diarrhea doughnut=donut draught>draft draughty=drafty foetus=fetus grey=gray
instalment=installment jewellery=jewelry kerb>curb licence>license manoeuvre=maneuver maths=math mould=mold
mouldy=moldy moustache=mustache mum=mom oesophagus=esophagus oestrogen=estrogen omelette=omelet plough=plow
practise>practice pyjamas=pajamas sceptic=skeptic sceptical=skeptical smelt=smelled speciality=specialty
spelt=spelled spilt=spilled storey>story sulphur=sulfur tyre>tire woollen=woolen yoghurt=yogurt
"""
_TWO_SPELLINGS += [("", british, american, "s?") for british, american in re.findall(r"(\w+)=(\w+)", _PAIRS)]
_RESPELLINGS = [
    *_TWO_SPELLINGS,
    *((start, american, british, end) for start, british, american, end in _TWO_SPELLINGS),
    *(("", british, american, "s?") for british, american in re.findall(r"(\w+)>(\w+)", _PAIRS)),
]
_RESPELLED = regex.compile(
    r"\b(?:un|dis|mis|multi|water|grand|kilo|centi|milli)?(?:"
    + "|".join(rf"(?:{start})\K({middle})(?=(?:{end})\b)" for start, middle, _, end in _RESPELLINGS)
    + ")"
)


def without_stress(text: str) -> str:
    """Take the stress marks off Cyrillic vowels."""
    return _STRESS.sub("", text) if "\u0301" in text or "\u0300" in text else text


def keyboard_keys(text: str) -> set[str]:
    """The non-strict match key of the text, and of each way of typing it without its marks."""
    if text.isascii():
        return {match_key(text)}
    text = plain_form(text)
    plain = without_stress(text).lower()
    typed = (plain.translate(_AS_TWO_LETTERS), _PINYIN_V.sub("v", plain), _PERSIAN_FINAL.sub("ى", plain))
    return set(map(match_key, {text, plain, *typed}))


def other_english(text: str, language: str) -> str:
    """Respell British English as American, and American as British. Other languages are left alone."""
    if language not in ("en", "und"):
        return text
    respelled = _RESPELLED.sub(lambda found: _RESPELLINGS[(found.lastindex or 0) - 1][2], text.lower())
    return text if respelled == text.lower() else respelled


def is_kana(text: str) -> bool:
    """Whether all its letters are hiragana or katakana."""
    return _KANA.fullmatch(fold(text)) is not None


def is_romaji(text: str) -> bool:
    """Whether it is in Latin letters that could spell Japanese."""
    return fold(text).isascii() and _ROMAJI.fullmatch(romaji_key(text)) is not None


def romaji_key(text: str) -> str:
    """Spell kana or romaji in one way, whatever its system. A long vowel stays unlike a short one."""
    key = _KANA.sub(_kana_names, fold(plain_form(text).lower().translate(_LONG_VOWELS), strict=True))
    for pattern, replacement in _TO_ONE_ROMAJI:
        key = pattern.sub(replacement, key)
    return key


def romaji_keys(text: str) -> set[str]:
    """The romaji key of the text as it is written, with its particles as said, and with hyphens for `ー`."""
    said = _PARTICLE.sub(lambda found: "わ" if found[0] == "は" else "え", text)
    return {
        romaji_key(_SYLLABIC_N.sub(_SYLLABLE_BREAK, each)) for each in {text, said, text.replace("-", "ー")}
    }


def sound_alike(a: str, b: str) -> bool:
    """Whether two texts in kana or romaji have the same sounds, wherever their syllables part."""
    ours, theirs = ({key.replace(_SYLLABLE_BREAK, "") for key in romaji_keys(text)} for text in (a, b))
    return not ours.isdisjoint(theirs)


def with_short_vowels(key: str, *, only_safe: bool) -> str:
    """Shorten a romaji key's long `o` and `u`: everywhere, or only where that seldom makes another word."""
    return (_LONG_AT_END if only_safe and key not in _SHORT_IN_ENGLISH else _LONG).sub(r"\1", key)


def _kana_names(found: regex.Match[str]) -> str:
    names = (unicodedata.name(kana, "").lower().partition(" letter ")[2] or kana for kana in found[0])
    return "".join(names).replace("small ", "x")


def has_tone_numbers(key: str) -> bool:
    """Whether a match key is pinyin with numbers for its tones, such as `xue2xiao4`."""
    return not key.isalpha() and _NUMBERED_PINYIN.fullmatch(key) is not None


def tones_agree(numbered_key: str, marked: str) -> bool | None:
    """Whether each tone number is the tone marked there. None unless these are the same word, with marks."""
    letters, tones = "", {}
    for character in unicodedata.normalize("NFD", marked):
        if character in _TONES:
            tones[len(letters) - 1] = _TONES[character]
        else:
            letters += fold(character)
    syllables = _NUMBERED_SYLLABLE.findall(numbered_key.replace("v", "u"))
    if not tones or "".join(syllable for syllable, _ in syllables) != letters:
        return None
    end = 0
    for syllable, number in syllables:
        end += len(syllable)
        # A syllable without a number claims no tone, so it is forgiven like a missing accent.
        if number and (ending := _SYLLABLE_END.search(syllable)):
            marks = [tones[place] for place in range(end - len(ending[0]), end) if place in tones]
            if number not in (marks[-1] if marks else _NEUTRAL_TONES):
                return False
    return True
