from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from bot.engine import moves
from bot.engine.entries import Entry
from bot.engine.modes import all_modes, default_mode
from bot.engine.state import Player
from bot.errors import UserError
from bot.features.homework import closing, queries
from bot.language import Phrase
from bot.services.container import Services
from bot.services.damage import RemovedMode, readable, require_mode, skipping_if_damaged
from bot.services.decks import DamagedDeck
from bot.services.heavy import in_thread
from bot.services.lists import WordList
from bot.services.narrowing import titled
from bot.services.private_games import PrivateGames, private_rules
from bot.services.secrecy import Claim
from bot.services.selection import require_playable, select_words, shuffled
from bot.services.session import GameKind, Origin, Session, new_id
from bot.services.sessions import NewGame
from bot.storage.database import ExtraWrite
from bot.storage.decks import drop_unused_decks
from bot.storage.statements import from_row
from bot.storage.tables.homework import CANCELLED, CLOSED, OPEN
from bot.translatable import translatable

PLACE_KEPT = Phrase("Your place is saved. Press Start on the homework's post to go on.")

_MOST_OPEN = 10
_REMINDER_SECONDS = 24 * 60 * 60
_RETRY_SECONDS = 30


class Assignment(Struct, frozen=True):
    """One piece of homework."""

    id: int
    guild_id: int
    channel_id: int
    list_name: str
    words: int
    mode: str
    deck_id: str | None
    due: float
    created_at: float
    remind_at: float | None
    status: str = OPEN
    message_id: int | None = None
    part: str | None = None

    @property
    def title(self) -> str:
        return titled(self.list_name, self.part)

    @property
    def is_open(self) -> bool:
        return self.status == OPEN

    @property
    def was_cancelled(self) -> bool:
        return self.status == CANCELLED


class Work(Struct, frozen=True):
    """How far one student has come."""

    name: str
    moved_on: int
    done: int
    dealt: int  # those done and, once the homework has closed, the rest
    solved: int
    wrong: int
    hints: int


class Finished(Struct, frozen=True):
    """A student's result, once no word is left."""

    solved: int
    words: int


class Homework:
    """Sets, plays, and closes homework."""

    def __init__(
        self,
        services: Services,
        remind: Callable[[Assignment], Awaitable[bool]],
        ended: Callable[[Assignment], Awaitable[None]],
    ) -> None:
        """`remind` posts the reminder, and returns False if it should be tried again."""
        self._services = services
        self._database = services.database
        self._games = PrivateGames(services)
        self._post_reminder = remind
        self._ended = ended
        services.sessions.kinds["homework"] = GameKind(self._play, claim=Claim.OWNER, resumable=True)
        services.on_open.append(self._load)

    async def _load(self) -> None:
        rows = await self._database.read(queries.all_open)
        for homework in readable(
            Assignment, (row for row in rows if self._services.shards.owns(row.guild_id))
        ):
            self._set_timers(homework)
        # A crash may have come between closing homework and ending its games.
        open_ids = {row.id for row in rows}
        left = [
            each for each in _homework_games(self._services.sessions) if each.origin.parent_id not in open_ids
        ]
        with skipping_if_damaged("a game of closed homework"):
            await self._services.sessions.submit_to_all(left, moves.Abandon())

    async def create(
        self, guild_id: int, channel_id: int, words: WordList, size: int, mode: str | None, due: float
    ) -> Assignment:
        """Call `posted` or `withdraw` next."""
        now, homework_id = self._services.now(), new_id()
        # Classes that are set the same homework on one day get the same words, so that their marks compare.
        seed = guild_id + datetime.fromtimestamp(now, self._services.guilds[guild_id].zone).toordinal()
        secrets = self._services.secret_words.in_server(guild_id, lists_only=True)
        mode = mode or default_mode(words.deck)
        candidates = shuffled(all_modes()[mode].words(words.deck), seed)
        chosen = await in_thread(size, select_words, candidates, size, words.deck, secrets, [mode])
        if chosen is None:
            await in_thread(0, require_playable, words.deck, mode)
            raise UserError(
                "No word on that list can be set: each that can be played is in use by an open match. "
                "Pick another list, or wait for the match to end."
            )
        new = Assignment(
            homework_id,
            guild_id,
            channel_id,
            words.name,
            len(chosen.entries),
            mode,
            chosen.id,
            due,
            created_at=now,
            remind_at=due - min(_REMINDER_SECONDS, (due - now) / 2),
            part=words.part,
        )

        def store(connection: Connection) -> None:
            others = queries.in_channel(connection, guild_id, channel_id)
            if sum(row.status == OPEN for row in others) >= _MOST_OPEN:
                raise UserError(
                    f"This channel has {_MOST_OPEN} pieces of homework open. End one with /homework cancel."
                )
            chosen.store(connection)
            queries.add(connection, msgspec.structs.asdict(new))

        await self._database.write(store)
        self._set_timers(new)
        return new

    async def posted(self, homework_id: int, message_id: int) -> None:
        await self._database.write(queries.change_if_open, homework_id, message_id=message_id)

    async def withdraw(self, homework_id: int) -> None:
        """For homework that could not be posted."""
        await self._database.write(queries.drop, homework_id)

    async def cancel(self, homework_id: int) -> None:
        await self._end(homework_id, CANCELLED)

    async def in_channel(self, guild_id: int, channel_id: int) -> list[Assignment]:
        return readable(Assignment, await self._database.read(queries.in_channel, guild_id, channel_id))

    async def get(self, guild_id: int, homework_id: int) -> Assignment:
        row = await self._database.read(queries.get, homework_id)
        if row is None or row.guild_id != guild_id:
            raise UserError(
                Phrase("That homework is no longer here. /practice has words for you at any time.")
            )
        return from_row(Assignment, row)

    async def class_work(self, homework: Assignment) -> list[Work]:
        """Those who have done least come first."""
        rows = await self._database.read(
            queries.students, homework.id, homework.guild_id, homework.channel_id
        )
        work = (from_row(Work, row) for row in rows)
        return sorted(work, key=lambda each: (each.done, each.moved_on, each.name.casefold()))

    async def begin(self, guild_id: int, homework_id: int, player: Player) -> Session | Finished:
        with self._games.opening_for(player.id):
            homework = await self._open(guild_id, homework_id)
            waiting = next(
                (each for each in self._running(homework) if each.origin.owner_id == player.id), None
            )
            if waiting:
                await self._services.sessions.withdraw_if_secret(waiting)
                if not waiting.game.over:
                    return await self._games.resume(waiting)
            done = await self._database.read(queries.words_done, homework_id, player.id)
            deck = await self._services.decks.load(homework.deck_id or "")
            left = [entry for entry in deck.entries[: homework.words] if entry.word not in done]
            if not left:
                return Finished(sum(done.values()), homework.words)
            chosen = await in_thread(len(left), deck.part, left)
            origin = Origin(
                guild_id,
                homework.channel_id,
                homework.list_name,
                "homework",
                homework_id,
                player.id,
                title=homework.list_name,
                activity=translatable("Homework"),
                part=homework.part,
            )
            rules = replace(private_rules(homework.mode, chosen), idle_seconds=None, ranked="always")
            helped = await self._database.read(queries.words_helped_with, homework_id, player.id)
            new = NewGame(origin, rules, chosen, player, helped_words=helped)
            try:
                return await self._games.start(new, partial(self._require_open, guild_id, homework_id))
            except moves.OnlySecrets:
                raise UserError(
                    Phrase(
                        "The words you have left are in use by a match or another game just now. "
                        "Your place is saved: press Start again when that has ended."
                    )
                ) from None

    async def _play(self, session: Session, move: moves.Move, discord_id: int | None) -> moves.Step:
        await self._open(session.origin.guild_id, session.origin.parent_id or 0)
        if isinstance(move, moves.Stop | moves.Leave | moves.Pause):
            # The game itself goes on, so that its open word keeps its hints and tries.
            self._services.sessions.put_aside(session)
            raise UserError(PLACE_KEPT)
        return await self._games.play(session, move, discord_id)

    async def _open(self, guild_id: int, homework_id: int) -> Assignment:
        return await self._database.read(partial(self._require_open, guild_id, homework_id))

    def _require_open(self, guild_id: int, homework_id: int, connection: Connection) -> Assignment:
        row = queries.get(connection, homework_id)
        if row is None or row.guild_id != guild_id or row.status == CANCELLED:
            raise UserError(
                Phrase("That homework was cancelled. You can still play its words with /practice.")
            )
        if row.status == CLOSED or row.due <= self._services.now():
            raise UserError(
                Phrase(
                    "That homework has closed, as its due time has passed. "
                    "You can still play its words with /practice."
                )
            )
        return from_row(Assignment, row)

    def _running(self, homework: Assignment) -> list[Session]:
        here = _homework_games(self._services.sessions.in_channel(homework.channel_id))
        return [each for each in here if each.origin.parent_id == homework.id]

    def _set_timers(self, homework: Assignment) -> None:
        self._services.deadlines.set_date(
            (self, homework.id), homework.due, partial(self._end, homework.id, CLOSED)
        )
        if homework.remind_at is not None:
            self._remind_at(homework.id, homework.remind_at)

    def _remind_at(self, homework_id: int, when: float) -> None:
        self._services.deadlines.set_date(
            (self, "remind", homework_id), when, partial(self._remind, homework_id)
        )

    async def _remind(self, homework_id: int) -> None:
        row = await self._database.read(queries.get, homework_id)
        if row is None or row.remind_at is None or row.due <= self._services.now():
            return
        # Sent before it is marked as sent, so that no crash can lose it; its nonce drops the repeat.
        if await self._post_reminder(from_row(Assignment, row)):
            mark_sent = partial(self._database.write, queries.change_if_open, homework_id, remind_at=None)
            await self._services.deadlines.run((self, "remind", homework_id), mark_sent)
        else:
            self._remind_at(homework_id, self._services.now() + _RETRY_SECONDS)

    async def _prepare_closing(self, homework_id: int) -> ExtraWrite | None:
        """Ends the students' games first, so that no word is solved after it has been marked as missed."""
        row = await self._database.read(queries.get, homework_id)
        if row is None or row.status != OPEN:
            return None
        await self._services.sessions.submit_to_all(self._running(from_row(Assignment, row)), moves.Abandon())
        require_mode(row.mode)
        deck = await self._services.decks.load(row.deck_id)
        secrets = self._services.secret_words.in_server(row.guild_id)

        def is_excused(entry: Entry) -> bool:
            # Not by a student's game, or opening a word at the due time would spare the class its miss.
            claims = (each.claim for each in secrets.games_with(entry, deck.language))
            return any(secrets.lists_with(entry, deck.language)) or any(c >= Claim.TEACHER for c in claims)

        entries = await in_thread(
            row.words, lambda: [each for each in deck.entries[: row.words] if not is_excused(each)]
        )
        return partial(
            closing.record_misses,
            guilds=self._services.guilds,
            homework=row,
            entries=entries,
            options=deck.options,
        )

    async def _end(self, homework_id: int, status: str) -> None:
        record_misses = None
        # If its words cannot be read, nobody could play them, so it closes with no misses.
        with suppress(DamagedDeck, RemovedMode):
            record_misses = await self._prepare_closing(homework_id) if status == CLOSED else None

        def store(connection: Connection) -> Any:
            if record_misses and queries.get(connection, homework_id).status == OPEN:
                record_misses(connection)
            before = queries.get(connection, homework_id)
            queries.change_if_open(connection, homework_id, status=status, deck_id=None, remind_at=None)
            if before and before.deck_id:
                drop_unused_decks(connection, [before.deck_id])
            return queries.get(connection, homework_id)

        row = await self._database.write(store)
        if row:
            await self._services.sessions.submit_to_all(
                self._running(from_row(Assignment, row)), moves.Abandon()
            )
        self._services.deadlines.cancel((self, homework_id))
        if row:
            await self._ended(from_row(Assignment, row))


def _homework_games(sessions: Iterable[Session]) -> list[Session]:
    return [each for each in sessions if each.origin.source == "homework" and not each.game.over]
