"""Read one student's past play."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, and_, select

from bot.storage.results import IS_DEALT
from bot.storage.tables.play import GAME_OPTIONS, WORD_NOT_KEPT, games, results, rounds

_SAME_ROUND = and_(rounds.c.game_id == results.c.game_id, rounds.c.round == results.c.round)
_HOW_IT_WENT = (
    results.c.solved,
    results.c.wrong,
    results.c.hints,
    results.c.mark,
    results.c.moved,
    results.c.ranked,
)
_ABOUT_THE_WORD = (rounds.c.meaning, rounds.c.sentence, rounds.c.reading, rounds.c.also, rounds.c.ending)


def history(connection: Connection, user_id: int, guild_id: int | None) -> Sequence[Any]:
    """The words dealt, oldest first, in one server or in all. One that is still open has no meaning yet."""
    columns = (
        results.c.word,
        results.c.at,
        results.c.guild_id,
        games.c.list_name,
        games.c.source_list,
        *GAME_OPTIONS,
    )
    query = (
        select(*columns, *_HOW_IT_WENT, *_ABOUT_THE_WORD)
        .select_from(results.join(games, games.c.id == results.c.game_id).outerjoin(rounds, _SAME_ROUND))
        .where(results.c.user_id == user_id, IS_DEALT, results.c.word != WORD_NOT_KEPT)
        .order_by(results.c.at, games.c.started_at, results.c.round)
    )
    if guild_id is not None:
        query = query.where(results.c.guild_id == guild_id)
    return connection.execute(query).all()


def game_in(connection: Connection, game_id: int, channel_id: int) -> Any:
    query = select(games).where(games.c.id == game_id, games.c.channel_id == channel_id)
    return connection.execute(query).first()


def words_of(connection: Connection, game_id: int, user_id: int) -> Sequence[Any]:
    """A game's words in order. Where one was not dealt to this student, `mark` is None."""
    query = (
        select(rounds.c.word, *_HOW_IT_WENT, *_ABOUT_THE_WORD)
        .select_from(rounds.outerjoin(results, and_(_SAME_ROUND, results.c.user_id == user_id)))
        .where(rounds.c.game_id == game_id)
        .order_by(rounds.c.round)
    )
    return connection.execute(query).all()
