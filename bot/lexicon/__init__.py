"""Private. What the bot knows about words beyond a teacher's list: which are real, and which are offensive."""

from bot.lexicon.dictionary import LANGUAGES
from bot.lexicon.language import guess_language, is_surely_english
from bot.lexicon.lexicon import Lexicon, load_lexicon

__all__ = ["LANGUAGES", "Lexicon", "guess_language", "is_surely_english", "load_lexicon"]
