"""For `doctor`: read every row that the bot loads at its start or by a timer, as the bot would."""

from collections.abc import Callable, Iterator
from typing import Protocol, TypeVar, TypeVarTuple

from sqlalchemy import Connection, select

from bot.errors import UserError
from bot.features.daily import queries as daily
from bot.features.daily.service import Schedule
from bot.features.homework.assignment import Assignment
from bot.features.matches import queries as matches
from bot.features.matches.match import Match
from bot.services.damage import RemovedMode, require_mode
from bot.services.guilds import read_settings
from bot.services.unreadable_games import KEPT_DAYS, playable
from bot.services.words.decks import unpack
from bot.storage import games
from bot.storage.decks import DeckRow
from bot.storage.guilds import all_settings
from bot.storage.statements import from_row
from bot.storage.tables import homework, servers

_MOST_LISTED = 20
_SET_AGAIN = "A teacher can cancel it, and set it up again."
_RESTORE = "Only a backup can bring it back: scramble-bot restore FILE"
_Arguments = TypeVarTuple("_Arguments")


class _OnADeck(Protocol):
    """The row of a running game, a match or homework."""

    @property
    def deck_id(self) -> str | None: ...


_Row = TypeVar("_Row", bound=_OnADeck)


def require_readable_rows(connection: Connection) -> None:
    """Raise an error that lists the damaged rows and their remedies, if there are any."""
    found = list(_damaged(connection))
    if found:
        more = [f"and {len(found) - _MOST_LISTED} more."] * (len(found) > _MOST_LISTED)
        lines = ["not all of it can be read. The bot runs without these:", *found[:_MOST_LISTED], *more]
        raise UserError("\n".join(lines))


def _damaged(connection: Connection) -> Iterator[str]:
    with connection.execute(select(servers.decks).execution_options(yield_per=1)) as rows:
        bad_decks = {row.id for row in rows if _error_of(unpack, DeckRow(**row._asdict()))}

    def fault(row: _Row, read: Callable[[_Row], object]) -> str | None:
        error = _error_of(read, row)
        if isinstance(error, RemovedMode):
            return f'is in the mode "{error.mode}", which this version lacks'
        return "is damaged" if error else "has damaged words" if row.deck_id in bad_decks else None

    for row in connection.execute(select(servers.word_lists)).all():
        if row.deck_id in bad_decks:
            yield f'The list "{row.name}" of server {row.guild_id} is damaged. A teacher can upload it again.'
    for game in games.running(connection):
        if cause := fault(game, lambda each: playable(each.state)):
            place = "".join(
                f" in channel {each.channel_id}" for each in games.about(connection, [game.game_id])
            )
            yield f"A game{place} {cause}. It goes when another starts there, or after {KEPT_DAYS} days."
    for match in matches.unfinished(connection):
        if cause := fault(match, lambda each: require_mode(from_row(Match, each).mode)):
            remedy = _RESTORE if _error_of(from_row, Match, match) else _SET_AGAIN
            yield f'The match "{match.name}" of server {match.guild_id} {cause}. {remedy}'
    open_homework = select(homework.homework).where(homework.homework.c.status == homework.OPEN)
    for row in connection.execute(open_homework).all():
        if cause := fault(row, lambda each: require_mode(from_row(Assignment, each).mode)):
            remedy = _RESTORE if _error_of(from_row, Assignment, row) else _SET_AGAIN
            yield f'The homework on "{row.list_name}" in channel {row.channel_id} {cause}. {remedy}'
    for daily_word in daily.schedules(connection):
        if _error_of(from_row, Schedule, daily_word):
            yield f"The daily word in channel {daily_word.channel_id} cannot be read. A teacher can run /daily set."
    for server in all_settings(connection):
        for name in read_settings(server)[1]:
            yield f"The setting {name} of server {server.guild_id} is damaged. Set it again with /settings."


def _error_of(read: Callable[[*_Arguments], object], *arguments: *_Arguments) -> Exception | None:
    try:
        read(*arguments)
    except Exception as error:
        return error
    return None
