from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, islice
from typing import Any
from weakref import WeakKeyDictionary

from msgspec import Struct
from msgspec.structs import replace

from bot.engine import moves
from bot.engine.deck import DeckOptions
from bot.engine.entries import Entry, word_identity
from bot.engine.modes import all_modes
from bot.engine.state import Ending, Player
from bot.errors import UserError
from bot.features.practice import memory, queries
from bot.features.practice.current_words import CurrentWords, Listed, Played, Source
from bot.features.practice.ladder import climbing_rules, modes_to_try
from bot.features.practice.memory import Memory, Progress
from bot.language import Phrase
from bot.services.container import Services
from bot.services.decks import StoredDeck
from bot.services.heavy import in_thread
from bot.services.lists import WordList
from bot.services.private_games import PrivateGames, private_rules
from bot.services.secrecy import Claim, Secrets
from bot.services.selection import require_playable, select_words, shuffled
from bot.services.session import GameKind, Origin, Session
from bot.services.sessions import NewGame
from bot.storage.games import entry_in
from bot.storage.statements import from_row
from bot.storage.tables.play import MIXED
from bot.translatable import translatable

_WORDS_A_GO = 10
_SPARES = 5
_MOST_MISSED = 50
# Translators: A noun, heading a student's private game.
_PRACTICE = translatable("Practice")


class _Student(Struct, frozen=True):
    memories: dict[str, Memory]
    secrets: Secrets
    progress: Progress


class Practice:
    """Starts a student's private practice: the words that are due, then new ones."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._games = PrivateGames(services)
        self._current = CurrentWords(services.lists)
        # The count of list edits at which each game's words were last found to be right.
        self._checked: WeakKeyDictionary[Session, int] = WeakKeyDictionary()
        services.sessions.kinds["practice"] = GameKind(self._play, claim=Claim.NONE, joins_class=False)

    async def begin(
        self, guild_id: int, channel_id: int, player: Player, words: WordList | None, mode: str | None = None
    ) -> tuple[Session | None, Progress]:
        """With no list, all that is due. There is no game when nothing is due and no word is new."""
        services = self._services
        with self._games.opening_for(player.id):
            new_words = words or await services.lists.get(guild_id, None)
            student = await self._student(guild_id, player.id, words)
            origin = Origin(guild_id, channel_id, MIXED, "practice", owner_id=player.id, activity=_PRACTICE)
            if words:
                origin = replace(
                    origin, list_name=words.name, title=words.name, part=words.part, units=words.units
                )
            else:
                origin = replace(origin, new_words_from=new_words.name)
            if under_way := await self._under_way(origin, mode, student):
                return under_way, student.progress
            chosen = await in_thread(
                len(student.memories), _plan, student, new_words.deck, player.id, services.now(), mode
            )
            if chosen is None:
                if await in_thread(0, student.secrets.hides_all, new_words.deck):
                    raise UserError(student.secrets.refusal(new_words.deck))
                if mode:
                    await in_thread(0, require_playable, new_words.deck, mode)
                return None, student.progress
            well_known = {key for key, each in student.memories.items() if each.learned}
            return await self._start(origin, chosen, player, mode, well_known), student.progress

    async def like(self, guild_id: int, channel_id: int, game_id: int) -> tuple[WordList | None, str | None]:
        """A game's words as they are today, in the same units and direction, and its mode."""
        lists = self._services.lists
        game = await self._services.database.read(queries.game_in, game_id, channel_id)
        if game is None:
            return None, None
        words = await lists.find(guild_id, game.list_name)
        mode = game.mode if game.mode in all_modes() else None  # It may be MIXED, or have been removed.
        return words and await lists.narrowed(words, game.units, game.is_reversed), mode

    async def begin_missed(
        self, guild_id: int, channel_id: int, player: Player, game_id: int
    ) -> Session | None:
        """The words of a game in this channel that the player did not get. None if there are none."""
        services = self._services
        with self._games.opening_for(player.id):
            game = await services.database.read(queries.game_in, game_id, channel_id)
            rows = await services.database.read(queries.words_of, game_id, player.id)
            if game is None or not rows:
                raise UserError(
                    Phrase("I no longer have that game's words. /practice brings the ones that are due.")
                )
            missed = _missed(rows)
            if not missed:
                return None
            origin = Origin(
                guild_id,
                channel_id,
                game.list_name,
                "practice",
                owner_id=player.id,
                activity=translatable("Words you missed"),
                units=game.units,
                from_file=game.source_list is None,
            )
            played_on = Source(guild_id, game.source_list, game.is_reversed)
            missed = _as_now(missed, await self._current.find([Played(each, played_on) for each in missed]))
            if not missed:
                raise UserError(
                    Phrase("Those words are no longer on the list. /practice brings the ones that are due.")
                )
            saved = game.source_list and await services.lists.find(guild_id, game.source_list)
            options = from_row(DeckOptions, game)
            if saved and not game.is_reversed:
                source = await in_thread(len(missed), lambda: _joined(saved.deck.part(missed), (), options))
            else:
                source = await services.decks.make_with([*missed, *map(entry_in, rows)], options)
            secrets = await services.secret_words.for_student(guild_id, player.id)
            modes = modes_to_try(source)
            chosen = await in_thread(len(missed), select_words, missed, _MOST_MISSED, source, secrets, modes)
            if chosen is None:
                raise UserError(secrets.refusal(source))
            return await self._start(origin, chosen, player)

    async def progress(self, guild_id: int, user_id: int) -> Progress:
        return (await self._student(guild_id, user_id, None)).progress

    async def _start(
        self,
        origin: Origin,
        deck: StoredDeck,
        player: Player,
        mode: str | None = None,
        well_known: Collection[str] = (),
    ) -> Session:
        edits = self._services.lists.edits[origin.guild_id]
        rules = private_rules(mode, deck) if mode else await in_thread(0, climbing_rules, deck, well_known)
        session = await self._games.start(NewGame(origin, rules, deck, player))
        self._checked[session] = edits
        return session

    async def _under_way(self, origin: Origin, mode: str | None, student: _Student) -> Session | None:
        session = self._services.sessions.running_at(self._services.sessions.slot_of(origin))
        if session is None or session.origin != origin:
            return None
        await self._services.sessions.withdraw_if_secret(session)
        rules = session.game.rules
        is_other_mode = mode is not None and (mode != rules.mode or bool(rules.word_modes))
        if session.game.over or is_other_mode or await self._is_outdated(session):
            return None
        due = _due(student, self._services.now(), rules.mode if rules.word_modes is None else None)
        missed = (each.entry for each in due if each.missed)
        left = session.deck.entries[session.game.drawn - 1 :]
        if any(word_identity(a.word) != word_identity(b.word) for a, b in zip(missed, left, strict=False)):
            return None
        # One that has not been touched is dealt afresh, since words may have come due.
        return session if session.game.previous or session.game.round.plays else None

    async def _play(self, session: Session, move: moves.Move, discord_id: int | None) -> moves.Step:
        if not isinstance(move, moves.Stop) and await self._is_outdated(session):
            await self._services.sessions.submit(session, moves.Abandon())
            raise moves.QuietRefusal(
                Phrase("Your teacher has changed these words. Run /practice to go on with the new ones.")
            )
        return await self._games.play(session, move, discord_id)

    async def _is_outdated(self, session: Session) -> bool:
        """Whether a word that is still to come has changed. That is looked up only after an edit or a restart."""
        origin, game = session.origin, session.game
        edits = self._services.lists.edits[origin.guild_id]
        if game.over or self._checked.get(session) == edits:
            return False
        history = await self._services.database.read(queries.history, game.host, origin.guild_id or None)
        source = Source(origin.guild_id, origin.source_list, session.deck.options.is_reversed)
        left = session.deck.entries[game.drawn - 1 :]
        to_come = (Played(entry, source, origin.list_name == MIXED) for entry in left)
        now = _as_now(left, await self._current.find(chain(map(_played, history), to_come)))
        if [(each.word, each.meaning) for each in now] != [(each.word, each.meaning) for each in left]:
            return True
        self._checked[session] = edits
        return False

    async def _student(self, guild_id: int, user_id: int, only: WordList | None) -> _Student:
        services = self._services
        history = await services.database.read(queries.history, user_id, guild_id or None)
        secrets = await services.secret_words.for_student(guild_id, user_id)
        # A DM has no time zone, so it borrows that of the server where the student last played.
        home = guild_id or next((each.guild_id for each in reversed(history) if each.guild_id), 0)
        zone, now = services.guilds[home].zone, services.now()

        current = await self._current.find(map(_played, history))

        def study() -> _Student:
            memories = memory.recall(history, current)
            if only:
                memories = _as_listed(memories, only.deck)
            else:
                memories = {key: each for key, each in memories.items() if current.get(key, True)}
            memories = {
                key: each
                for key, each in memories.items()
                if not secrets.hides(each.entry, each.options.language)
            }
            return _Student(memories, secrets, memory.progress_of(memories.values(), history, now, zone))

        return await in_thread(len(history), study)


def _as_listed(memories: dict[str, Memory], deck: StoredDeck) -> dict[str, Memory]:
    """Only this list's words, as the list has them today."""
    return {
        key: replace(memories[key], entry=entry, options=deck.options, meanings=deck.meanings)
        for entry in deck.entries_for(memories)
        if (key := word_identity(entry.word)) in memories
    }


def _due(student: _Student, now: float, mode: str | None) -> list[Memory]:
    """A word that the mode cannot ask must not keep new ones waiting."""
    due = memory.due_first(student.memories.values(), now)
    return [each for each in due if each.entry.meaning] if mode and all_modes()[mode].needs_meanings else due


def _plan(
    student: _Student, deck: StoredDeck, user_id: int, now: float, mode: str | None
) -> StoredDeck | None:
    due = _due(student, now, mode)
    # With no mode, a word that has no scramble is asked by its meaning.
    dealt_from = (
        all_modes()[mode].words(deck) if mode else deck if len(deck.meanings) else deck.with_scrambles()
    )
    missed = [each for each in due if each.missed]
    # A game has one set of options: those of the most pressing word. The rest come next time.
    for options in dict.fromkeys([*(each.options for each in due), deck.options]):
        review = [each.entry for each in due if each.options == options]
        known = [each.entry for each in student.memories.values() if each.options == options]
        listed = shuffled(dealt_from, user_id) if options == deck.options else ()
        new = (entry for entry in listed if word_identity(entry.word) not in student.memories)
        wanted: Iterable[Entry] = chain(review, new)
        if any(each.options != options for each in missed):
            wanted = [each.entry for each in missed if each.options == options]
        # A list's own scramble would be learned in place of the word.
        candidates = (replace(entry, scramble=None) for entry in wanted)
        related = _related(each for each in due if each.options == options)
        has_new = options == deck.options and dealt_from.entries
        source = deck if has_new else StoredDeck(known, options, related=related)
        modes = [mode] if mode else modes_to_try(source)
        # A few to spare, in case a word's only scramble is one that the student knows from another list.
        if some := select_words(candidates, _WORDS_A_GO + _SPARES, source, student.secrets, modes):
            source = _joined(some, [*known, *related], options)
            if chosen := select_words(some.entries, _WORDS_A_GO, source, student.secrets, modes):
                return chosen
    return None


def _related(due: Iterable[Memory]) -> list[Entry]:
    """The synonyms and spare meanings of the most pressing words, each from its own list."""
    by_list = defaultdict(list)
    for each in islice(due, _WORDS_A_GO + _SPARES):
        by_list[each.meanings].append(each.entry)
    return [other for pool, entries in by_list.items() if pool for other in pool.related_to(entries)]


def _joined(part: StoredDeck, more: Iterable[Entry], options: DeckOptions) -> StoredDeck:
    return StoredDeck([*part.entries, *more], options, part.others, part.related)


def _played(row: Any) -> Played:
    source = Source(row.guild_id, row.source_list, row.is_reversed)
    return Played(Entry(row.word, row.meaning), source, row.list_name == MIXED)


def _as_now(entries: Iterable[Entry], current: Mapping[str, Listed | None]) -> list[Entry]:
    found = []
    for entry in entries:
        if (key := word_identity(entry.word)) not in current:
            found.append(entry)
        elif listed := current[key]:
            found.append(replace(listed.entry, scramble=None))
    return list(dict.fromkeys(found))


def _missed(rows: Sequence[Any]) -> list[Entry]:
    """Those that were tried come first. Someone who only watched gets every word that was played out."""
    if any(row.solved is not None for row in rows):
        missed = [row for row in rows if row.mark and memory.was_missed(row)]
    else:
        missed = [row for row in rows if row.ending != Ending.STOPPED]
    return [entry_in(row) for row in sorted(missed, key=lambda row: not row.moved)]
