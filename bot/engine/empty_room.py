"""Tells a class that is stuck from one that has left, since nobody misses a word shown to an empty room.

Silence is the ordinary way to miss a word, so one or two silent words count. At the third in a row the game
pauses, and the whole run goes into `Game.undealt`. A prompt move on the next word shows that the class was there
after all, and brings the three back.
"""

from msgspec.structs import replace

from bot.engine.state import Ending, Game

SILENT_WORDS = 3
_PROMPT_SECONDS = 60  # to notice the pause, on top of the next word's own time


def after_word(game: Game) -> Game:
    """Count the word that has just ended into the run of silent ones, or end that run."""
    round_ = game.round
    if round_.ending is Ending.STOPPED:
        return game
    # Whoever presses Next can see the room. In lockstep they may be in another one.
    is_unwatched = round_.ending is Ending.TIME or game.rules.lockstep
    if not is_unwatched or any(map(game.competes, round_.plays)):
        return replace(game, silent=0)
    game = replace(game, silent=game.silent + 1)
    return without_silent_words(game) if game.silent >= SILENT_WORDS else game


def after_attempt(game: Game, now: float) -> Game:
    """End the run of silent words, as a player has moved."""
    last = game.previous
    if game.silent == SILENT_WORDS and last and last.closed_at is not None:
        is_prompt = now - last.closed_at <= _PROMPT_SECONDS + (game.rules.seconds or 0)
        if is_prompt:
            game = replace(game, undealt=game.undealt[:-SILENT_WORDS])
    return replace(game, silent=0)


def without_silent_words(game: Game) -> Game:
    """Take back the run of silent words, however short it is."""
    following = game.round.number + (game.round.ending is not None)
    return replace(game, undealt=tuple(sorted({*game.undealt, *range(following - game.silent, following)})))


def calls_for_pause(*games: Game) -> bool:
    """Whether games that keep one pace have all just had three more silent words, and have words left."""
    silent = min(game.silent for game in games)
    return silent > 0 and silent % SILENT_WORDS == 0 and not games[0].is_on_last_word
