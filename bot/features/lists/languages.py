"""The language of a list, as a teacher names it."""

from bot.errors import UserError
from bot.lexicon import LANGUAGES
from bot.services.words.lists import clean_name, name_key

# The languages after the first line have no dictionary, but most have a list of offensive words.
LANGUAGE_NAMES = {
    **LANGUAGES,
    "cs": "Czech",
    "da": "Danish",
    "el": "Greek",
    "fi": "Finnish",
    "hi": "Hindi",
    "hu": "Hungarian",
    "ja": "Japanese",
    "ko": "Korean",
    "la": "Latin",
    "no": "Norwegian",
    "pl": "Polish",
    "sv": "Swedish",
    "th": "Thai",
    "tr": "Turkish",
    "zh": "Chinese",
    "und": "Other language",
}
_CODES = {name.casefold(): code for code, name in LANGUAGE_NAMES.items()} | {
    "deutsch": "de",
    "español": "es",
    "farsi": "fa",
    "français": "fr",
    "italiano": "it",
    "mandarin": "zh",
    "nederlands": "nl",
    "other": "und",
    "português": "pt",
    "русский": "ru",
}


def read_language(text: str) -> str:
    """Find the code for a name or a tag such as `es-MX`. Any other language is kept as it was typed."""
    key = name_key(text)
    code = key.replace("_", "-").partition("-")[0]
    try:
        return _CODES.get(key) or (code if code in LANGUAGE_NAMES else clean_name(text))
    except UserError:
        raise UserError("Give the name of the language, such as Spanish, or pick one as you type.") from None


def language_name(language: str) -> str:
    return LANGUAGE_NAMES.get(language, language)
