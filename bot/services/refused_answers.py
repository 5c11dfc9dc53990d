"""The refused answers that a teacher can still accept in a channel."""

from collections import Counter
from collections.abc import Iterator

from bot.engine.moves import Refusal
from bot.engine.pace import rounds_that_refused
from bot.engine.reasons import Reason
from bot.engine.state import Round
from bot.errors import UserError
from bot.services.session import Session
from bot.services.sessions import Sessions


def words_that_refused(sessions: Sessions, channel_id: int, text: str) -> list[tuple[Session, Round]]:
    """Find each word that this answer was refused for, with its game. It is an error if there is none."""
    games = _public_games(sessions, channel_id)
    if not games:
        raise UserError("No game has been played here in the last 15 minutes, so there is nothing to accept.")
    found = [(each, word) for each in games for word in rounds_that_refused(each.game, each.deck, text)]
    if not found:
        raise Refusal(Reason.NOBODY_GAVE_IT)
    return found


def most_refused(sessions: Sessions, channel_id: int) -> list[str]:
    """List the answers that could be accepted, the one given most often first."""
    games = (each.game for each in _public_games(sessions, channel_id))
    words = (word for game in games for word in (game.round, game.previous) if word)
    given = Counter(text.lower() for word in words for text in refused_for(word))
    return [text for text, _ in given.most_common()]


def refused_for(word: Round) -> Iterator[str]:
    return (each.text for play in word.plays.values() for each in play.refused)


def _public_games(sessions: Sessions, channel_id: int) -> list[Session]:
    """List a channel's public games, running or lately ended, the one played last first."""
    public = [each for each in reversed(sessions.in_channel(channel_id)) if each.origin.owner_id is None]
    return sorted(public, key=lambda each: -each.game.active_at)
