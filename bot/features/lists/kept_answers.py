"""An answer that was accepted in one game, kept on the list for all later ones."""

from msgspec import Struct
from sqlalchemy import Connection, and_, select

from bot.engine.lists.entries import LONGEST_ADDED_ANSWER
from bot.engine.spelling.matching import match_key
from bot.engine.state import Round
from bot.errors import UserError
from bot.features.lists import edits
from bot.features.lists.edits import Edited
from bot.importers.cells import visible
from bot.services.container import Services
from bot.services.heavy import own_work
from bot.services.session import Session
from bot.services.words.lists import name_number
from bot.storage.statements import from_row
from bot.storage.tables import attempts, games, results

# What a player may put around a guess.
_DECORATION = ' *_|~`"“”«»'


def answer_number(text: str) -> int:
    """The number that stands for an answer in a button, however it was typed."""
    return name_number(match_key(text))


async def can_keep(services: Services, session: Session, round_: Round, text: str) -> bool:
    """Whether an accepted answer could be added to its word on a saved or built-in list."""
    origin = session.origin
    if (
        origin.from_file
        or round_.choices  # The answer is then a meaning, not a spelling.
        or session.deck.options.is_reversed
        or not 0 < len(_tidy(text)) <= LONGEST_ADDED_ANSWER
    ):
        return False
    with own_work():  # The answer has been accepted by now, and the reply must say so.
        words = await services.lists.find(origin.guild_id, origin.list_name)
    if words is None:
        return False
    entry = words.deck.find(round_.entry.word)
    return entry is not None and not words.deck.judge(entry, text).is_right


async def keep(services: Services, guild_id: int, game_id: int, round_number: int, number: int) -> Edited:
    """Add an accepted answer to its list. It is found among the stored guesses, so this outlasts the game."""
    rows = await services.database.read(_accepted_in, guild_id, game_id, round_number)
    row = next((row for row in rows if answer_number(row.text) == number), None)
    if row is None:
        raise UserError("It is too late to keep that answer: I no longer have that game's guesses.")
    if await services.lists.find(guild_id, row.list_name) is None:
        raise UserError("It is too late to keep that answer: its list has been deleted.")
    return await edits.keep_answer(
        services, guild_id, row.list_name, row.word, _tidy(row.text)[:LONGEST_ADDED_ANSWER]
    )


class _Accepted(Struct, frozen=True):
    """A guess that was accepted, with its word and that word's list."""

    text: str
    word: str
    list_name: str


def _accepted_in(connection: Connection, guild_id: int, game_id: int, number: int) -> list[_Accepted]:
    """Read the guesses accepted for one word of a game, oldest first."""
    their_result = and_(*(results.c[name] == attempts.c[name] for name in ("game_id", "round", "user_id")))
    query = (
        select(attempts.c.text, results.c.word, games.c.list_name)
        .select_from(attempts.join(results, their_result).join(games, games.c.id == attempts.c.game_id))
        .where(games.c.guild_id == guild_id, games.c.id == game_id)
        .where(attempts.c.round == number, attempts.c.outcome == "accepted")
    )
    return [from_row(_Accepted, row) for row in connection.execute(query.order_by(attempts.c.discord_id))]


def _tidy(text: str) -> str:
    """Strip a guess of decoration, and of semicolons, which an export puts between answers."""
    return " ".join(visible(text).replace(";", " ").split()).strip(_DECORATION)
