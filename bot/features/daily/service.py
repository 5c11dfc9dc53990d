"""Posts each channel's word of the day, and ends the one before."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from datetime import UTC, datetime, time, timedelta
from enum import StrEnum
from functools import partial
from itertools import chain
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from bot.engine import moves
from bot.engine.lists.entries import word_identity
from bot.engine.meanings.choices import votes_on
from bot.engine.modes import all_modes
from bot.engine.state import SYSTEM, Ending, Round, Rules
from bot.errors import UserError
from bot.features.daily import queries
from bot.language import Phrase
from bot.services.container import Services
from bot.services.damage import readable, require_mode, skipping_if_damaged
from bot.services.heavy import in_light_thread
from bot.services.session import ChangeRecap, GameKind, NewGame, Origin, Recap, Session, new_id
from bot.services.tasks import without_discord
from bot.services.timing.dates import next_occurrence
from bot.services.words.decks import StoredDeck
from bot.services.words.lists import WordList
from bot.services.words.selection import guessing_mode, require_playable, select_words, shuffled
from bot.storage.statements import from_row
from bot.translatable import translatable

_TITLE = translatable("Word of the day")
_POSTS_A_WORD = 2  # the line that notifies, and the puzzle


class Schedule(Struct, frozen=True):
    """When a channel gets its word, and from which list."""

    channel_id: int
    guild_id: int
    list_name: str
    time: time
    weekdays: Annotated[frozenset[Annotated[int, Meta(ge=0, le=6)]], Meta(min_length=1)]
    set_at: float
    served_at: float | None
    game_id: int | None
    units: str | None
    is_reversed: bool
    mode: str | None

    def __post_init__(self) -> None:
        if self.mode:
            require_mode(self.mode)


class Trouble(StrEnum):
    """Why a list gives no words. For a teacher, each completes "That list …"."""

    DAMAGED = "is damaged"
    DELETED = "was deleted"
    CHANGED = "no longer has the units or the meanings that were chosen"


class Status(Struct, frozen=True):
    """How a channel's daily word stands."""

    next_at: float
    open_word: Round | None
    words: WordList | Trouble


class Daily:
    """Starts each channel's word of the day: a game of its own, drawn from the list as it stands that day."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._database = services.database
        self._sessions = services.sessions
        # Tells a channel why its words have run out.
        self.on_stopped: Callable[[Schedule, Trouble], Awaitable[object]] = without_discord
        self.is_channel_deleted: Callable[[int], Awaitable[bool]] = without_discord
        # A channel's timer and its teacher's commands must not overlap.
        self._locks: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        services.sessions.kinds["daily"] = GameKind(self._play, runs_beside=True)
        services.on_open.append(self._load)
        services.guilds.listeners.append(self._settings_changed)

    async def _load(self, guild_id: int | None = None) -> None:
        for row in await self._database.read(queries.schedules, guild_id):
            if self._services.shards.owns(row.guild_id):
                with skipping_if_damaged(f"the daily word in channel {row.channel_id}"):
                    self._set_timer(from_row(Schedule, row))

    async def get(self, channel_id: int) -> Schedule | None:
        """Read a channel's schedule. A damaged one counts as none, so that `/daily set` replaces it."""
        row = await self._database.read(queries.get, channel_id)
        return next(iter(readable(Schedule, [row] if row else [])), None)

    async def set(
        self,
        guild_id: int,
        channel_id: int,
        words: WordList,
        at: time,
        weekdays: frozenset[int],
        mode: str | None,
    ) -> None:
        """Store a channel's schedule. An open word stays open, and a day that has had its word gets no other."""
        await in_light_thread(require_playable, words.deck, mode or guessing_mode(words.deck))
        where = {"guild_id": guild_id, "channel_id": channel_id, "list_name": words.name}
        part = {"units": words.units, "is_reversed": words.deck.options.is_reversed, "mode": mode}
        when = {"time": at, "weekdays": sorted(weekdays), "set_at": self._services.now()}
        async with self._locks[channel_id]:
            await self._database.write(queries.put, {**where, **part, **when})
            await self._load(guild_id)

    async def stop(self, channel_id: int) -> None:
        async with self._locks[channel_id]:
            await self._stop(channel_id)

    async def status(self, schedule: Schedule) -> Status:
        words = await self._words(schedule)
        session = self._open_word(schedule.channel_id)
        if session is None:
            return Status(self._next_at(schedule), None, words)
        game = session.game
        plays = {who: play for who, play in game.round.plays.items() if game.competes(who)}
        return Status(self._next_at(schedule), replace(game.round, plays=plays), words)

    async def _words(self, schedule: Schedule) -> WordList | Trouble:
        """Find the words as the list has them today, or what has become of it."""
        lists = self._services.lists
        words = await lists.find(schedule.guild_id, schedule.list_name)
        if words is None:
            is_saved = await lists.saved_as(schedule.guild_id, schedule.list_name)
            return Trouble.DAMAGED if is_saved else Trouble.DELETED
        try:
            words = await lists.narrowed(words, schedule.units, schedule.is_reversed)
            if schedule.mode:
                await in_light_thread(require_playable, words.deck, schedule.mode)
        except UserError:
            return Trouble.CHANGED
        return words

    def _open_word(self, channel_id: int) -> Session | None:
        return self._sessions.running_at((channel_id, "daily"))

    def _next_at(self, schedule: Schedule) -> float:
        """Work out when the next word is due. After an outage today's comes late, and earlier ones never."""
        zone = self._services.guilds[schedule.guild_id].zone
        day = datetime.fromtimestamp(self._services.now(), zone).date()
        if schedule.served_at is not None:
            day = max(day, datetime.fromtimestamp(schedule.served_at, zone).date() + timedelta(days=1))
        after = max(datetime.combine(day, time.min, zone).timestamp() - 1, schedule.set_at)
        found = next_occurrence(datetime.fromtimestamp(after, UTC), schedule.time, schedule.weekdays, zone)
        return found.timestamp()

    def _set_timer(self, schedule: Schedule) -> None:
        wake = partial(self._wake, schedule.channel_id)
        self._services.deadlines.set_date(
            (self, schedule.channel_id), self._next_at(schedule), wake, requests=_POSTS_A_WORD
        )

    def _settings_changed(self, guild_id: int) -> None:
        retime = self._services.deadlines.run((self, "retime", guild_id), partial(self._load, guild_id))
        self._services.tasks.start(retime)

    async def _wake(self, channel_id: int) -> None:
        async with self._locks[channel_id]:
            schedule = await self.get(channel_id)
            # The bot's return to a server changes its settings, which sets the timer again.
            if schedule is None or self._services.guilds[schedule.guild_id].removed_at is not None:
                return
            if self._next_at(schedule) <= self._services.now() + 1:
                await self._post_word(schedule)
            if schedule := await self.get(channel_id):
                self._set_timer(schedule)

    async def _post_word(self, schedule: Schedule) -> None:
        guild_id, channel_id = schedule.guild_id, schedule.channel_id
        # A timer may fire slightly early, which at midnight would be the day before.
        served_at = max(self._services.now(), self._next_at(schedule))
        # No event tells of a channel that went while the bot was away.
        if await self.is_channel_deleted(channel_id):
            await self._stop(channel_id)
            return
        words = await self._words(schedule)
        if isinstance(words, Trouble):
            await self._stop(channel_id)
            await self.on_stopped(schedule, words)
            return
        used = list(await self._database.read(queries.words_used, guild_id, channel_id))
        last = self._open_word(channel_id)
        used += [last.game.round.entry.word] if last else []
        mode = schedule.mode or guessing_mode(words.deck)
        chosen = await in_light_thread(_least_recent, words.deck, used, mode)
        if chosen is None:
            await self._database.write(queries.change, channel_id, served_at=served_at)
            return
        if last:
            # Stored together, these close the word without a post: the new puzzle's recap reveals it.
            await asyncio.gather(
                *(
                    self._sessions.submit(last, end)
                    for end in (moves.Next(), moves.Abandon(stays_stored=True))
                )
            )
        recap = await self._recap(schedule, chosen)
        if recap and last:
            recap = replace(recap, votes=votes_on(last.game, last.game.round, last.deck))
        origin = Origin(
            guild_id,
            channel_id,
            words.name,
            "daily",
            activity=_TITLE,
            part=words.part,
            recap=recap,
            units=words.units,
        )
        rules = Rules(
            mode,
            rounds=1,
            everyone=True,
            speed_bonus=False,
            in_order=True,
            idle_seconds=None,
            ranked="always",
        )
        new = NewGame(origin, rules, chosen, SYSTEM)
        # One transaction holds the game and the day that it is for, so no crash can give a day two.
        await self._sessions.start(
            new,
            extra_write=partial(queries.change, channel_id=channel_id, served_at=served_at, game_id=new.id),
        )

    async def _recap(self, schedule: Schedule, following: StoredDeck) -> Recap | None:
        row = await self._database.read(queries.outcome, schedule.game_id) if schedule.game_id else None
        # A word that ended in any other way never reached the channel.
        if row is None or row.ending != Ending.NEXT:
            return None
        if following.entries[0].word == row.word:
            return None
        return Recap(row.word, row.meaning, row.solved, row.tried)

    async def _stop(self, channel_id: int) -> None:
        if session := self._open_word(channel_id):
            await self._sessions.submit(session, moves.Next())
        await self._database.write(queries.drop, channel_id)
        self._services.deadlines.cancel((self, channel_id))

    async def _play(self, session: Session, move: moves.Move, discord_id: int | None) -> moves.Step:
        if not isinstance(move, moves.Attempt | moves.Accept):
            raise UserError(
                Phrase(
                    "Only the word of the day is running here, and it moves on by itself. "
                    "A teacher can end it with /daily stop."
                )
            )
        step = await self._sessions.submit(session, move, discord_id)
        # An ended word was revealed in the recap above the next one, so an accepted answer is counted there.
        following = self._open_word(session.origin.channel_id) if step.accepted and step.game.over else None
        if following and (recap := following.origin.recap) and recap.word == step.round.entry.word:
            corrected = replace(
                recap,
                solved=len({*step.round.solvers} & {*step.game.students}),
                votes=votes_on(step.game, step.round, session.deck),
            )
            await self._sessions.submit(following, ChangeRecap(corrected))
        return step


def _least_recent(deck: StoredDeck, used: Sequence[str], mode: str) -> StoredDeck | None:
    """Choose a word that has not been used or, once all have, the one used longest ago."""
    last_use = {word_identity(word): place for place, word in enumerate(used)}
    dealt_from = all_modes()[mode].words(deck)
    unused = (entry for entry in shuffled(dealt_from, new_id()) if word_identity(entry.word) not in last_use)
    before = sorted(deck.entries_for(last_use), key=lambda entry: last_use[word_identity(entry.word)])
    # The last word is about to be revealed, so it comes again only if there is no other.
    fresh = chain(unused, (entry for entry in before if entry.word not in used[-1:]))
    return select_words(fresh, 1, deck, [mode]) or select_words(before, 1, deck, [mode])
