"""A random term, played through the services and noted in a register."""

from datetime import datetime, time
from itertools import count
from zoneinfo import ZoneInfo

from benchmarks.seeding import ManualClock, deliver
from bot.engine import moves
from bot.engine.lists.entries import Entry
from bot.engine.state import Player, Rules
from bot.features.homework.assignment import Finished
from bot.services.container import Services
from bot.services.session import NewGame, Origin
from bot.services.shards import Shards
from bot.storage import roster
from bot.wiring import Features
from tests.features.record.register import Go, HomeworkWord, Word, Work

GUILD, CHANNELS, ZONE = 5, (10, 11), ZoneInfo("Pacific/Auckland")
TEACHER = Player(1, "teacher", teacher=True)
STUDENTS = [Player(number, f"student {number}") for number in range(2, 8)]
HOUR = 60 * 60
_SECONDS = 30


class Term:
    def __init__(self, url, rng):
        self.url, self.rng, self.clock = url, rng, ManualClock()
        self.clock.advance(1_800_000_000 - self.clock.now())
        self.works, self.due, self.matches = [], {}, {}
        self.seen, self.removed = set(), set()  # of (channel, person)
        self._ids = count(1)

    async def open(self):
        services = self.services = Services(self.url, self.clock, Shards())
        features = Features(services)
        self.lobby, self.runner = features.lobby, features.matches
        self.homework, self.daily = features.homework, features.daily
        await services.open()
        await services.sessions.resume(0)
        await services.guilds.change(GUILD, time_zone=ZONE.key, speed_bonus=False)

    async def close(self):
        await self.services.wind_down()
        self.services.database.close()

    def roster(self, channel):
        return {who for where, who in self.seen - self.removed if where == channel} - {TEACHER.id}

    def lines(self):
        return [line for work in self.works for line in work.lines()]

    async def step(self):
        steps = [self.game] * 4 + [self.do_homework] * 3
        steps += [self.match, self.set_homework, self.daily_word, self.edit_roster, self.edit_list, self.wait]
        await self.rng.choice(steps)(self.rng.choice(CHANNELS))

    async def game(self, channel):
        rng, size = self.rng, self.rng.randint(1, 4)
        work = Work("game", channel, 0, rng.random() < 0.5, rng.random() < 0.25, rng.random() < 0.5)
        rules = Rules(
            "meanings",
            None if work.asks_to_go_on else size,
            _SECONDS,
            everyone=not work.is_race,
            speed_bonus=False,
            ranked="with_company" if work.by_student else "always",
        )
        words = await self.services.lists.find(GUILD, "Class") or await self._new_list(5, "Class")
        host = Player(99, "a student who only hosts") if work.by_student else TEACHER
        (session,) = await self.services.sessions.start(
            NewGame(Origin(GUILD, channel, "Class"), rules, words.deck, host)
        )
        work.id = session.id
        self.works.append(work)
        for number in range(1, size + 1):
            word = await self._play_word(work, number, [*STUDENTS, TEACHER])
            if self._is_open(work, number) and rng.random() < 0.15:
                break
            word.played_out = True
            if self._is_open(work, number) and rng.random() < 0.5:
                await self._pass(_SECONDS + 1)
            elif self._is_open(work, number):
                await self._move(work, moves.Skip(player=TEACHER))
            await self._maybe_accept(work, word, number)
            if work.asks_to_go_on and number < size:
                await self._move(work, moves.Continue(True, player=TEACHER))
        if not self._session(work).game.over:
            await self._move(work, moves.Stop(player=TEACHER))

    async def match(self, _):
        rng, words = self.rng, await self._new_list(3)
        match = await self.lobby.create(GUILD, words.name, words, "meanings", 3, _SECONDS, None)
        people = rng.sample(STUDENTS, len(STUDENTS))
        sides = {Work("match", channel): people[at::2] for at, channel in enumerate(CHANNELS)}
        for work, side in sides.items():
            await self.lobby.add_class(match.id, work.channel, str(work.channel))
            for student in side[: rng.randint(1, 2)]:
                await self.lobby.join(match.id, work.channel, student)
                work.roster.add(student.id)
                self.seen.add((work.channel, student.id))
        await self.runner.start(match.id, CHANNELS[0])
        for work in sides:
            work.id = self.services.sessions.running_at(work.channel).id
        self.works += sides
        self.matches[match.name] = list(sides)
        first = next(iter(sides))
        for number in (1, 2, 3):
            played = [await self._play_word(work, number, [*side, TEACHER]) for work, side in sides.items()]
            if self._is_open(first, number) and rng.random() < 0.25:
                await self.runner.close(match.id, cancel=False)
                break
            if self._is_open(first, number):
                await self._move(first, moves.Next(player=TEACHER))
            for word in played:
                word.played_out = True
            await self._maybe_accept(first, played[0], number)
            await self._move(first, moves.Next(player=TEACHER))
        await self._pass(1)

    async def set_homework(self, channel):
        if sum(work.channel == channel for work in self.due) < 3:
            words, due = await self._new_list(3), self.clock.now() + self.rng.choice((20, 50)) * HOUR
            made = await self.homework.create(GUILD, channel, words, 3, "meanings", due)
            work = Work(
                "homework", channel, made.id, words=[HomeworkWord(e.word) for e in words.deck.entries]
            )
            self.works.append(work)
            self.due[work] = due
            if self.rng.random() < 0.3:
                await self.services.lists.delete(GUILD, words.name)

    async def do_homework(self, channel):
        if not self.due:
            return await self.set_homework(channel)
        work = self.rng.choice(list(self.due))
        if self.rng.random() < 0.1:
            await self.homework.cancel(work.id)
            work.is_open = False
            del self.due[work]
            return None
        for student in self.rng.sample([*STUDENTS, TEACHER], 2):
            session = await self.homework.games.begin(GUILD, work.id, student)
            self.seen.add((work.channel, student.id))
            while not isinstance(session, Finished) and not session.game.over:
                number = session.game.round.number
                word = next(each for each in work.words if each.text == session.game.round.entry.word)
                if student.id not in word.goes and await self._go(session, word, student):
                    continue
                if self.rng.random() < 0.5:
                    break
                await self.services.sessions.play(session, moves.Skip(player=student, round=number))
                word.goes.setdefault(student.id, Go())
                word.skipped_by.add(student.id)
        return None

    async def daily_word(self, channel):
        await self.wait(channel, 24)
        soon = datetime.fromtimestamp(self.clock.now() + 120, ZONE)
        await self.daily.set(
            GUILD, channel, await self._new_list(1), time(soon.hour, soon.minute), frozenset(range(7)), None
        )
        await self._pass(180)
        work = Work("daily", channel, self.services.sessions.running_at((channel, "daily")).id)
        self.works.append(work)
        (await self._play_word(work, 1, [*STUDENTS, TEACHER])).played_out = True
        await self.daily.stop(channel)

    async def edit_roster(self, channel):
        student, write, now = self.rng.choice(STUDENTS), self.services.database.write, self.clock.now()
        if student.id in self.roster(channel):
            await write(roster.remove, GUILD, channel, [student.id], now)
            self.removed.add((channel, student.id))
        else:
            await write(roster.add, GUILD, channel, [student], now)
            self.seen.add((channel, student.id))
            self.removed.discard((channel, student.id))

    async def edit_list(self, _):
        await self._new_list(5, "Class")

    async def wait(self, _, hours=None):
        await self._pass((hours or self.rng.choice((3, 30))) * HOUR)

    async def _pass(self, seconds):
        self.clock.advance(seconds)
        await self._settle()
        for work, due in list(self.due.items()):
            if due <= self.clock.now():
                work.roster, work.is_open = self.roster(work.channel), False
                del self.due[work]

    async def _new_list(self, size, name=None):
        def word():
            return "".join(self.rng.sample("bcdfghjklmnprstvw", 8))

        name = name or f"List {next(self._ids)}"
        deck = await self.services.decks.make([Entry(word(), "a thing") for _ in range(size)], "en")
        await self.services.lists.save(GUILD, name, deck)
        return await self.services.lists.get(GUILD, name)

    async def _play_word(self, work, number, people):
        await deliver(self.services, [self._session(work)])
        await self._pass(3)
        word = Word(self._session(work).game.round.entry.word)
        work.words.append(word)
        for person in self.rng.sample(people, self.rng.randint(0, 3)):
            if self.rng.random() < 0.03:
                await self.close()
                await self.open()
            if self._is_open(work, number):
                await self._go(self._session(work), word, person)
                if person.id in word.goes:
                    self.seen.add((work.channel, person.id))
                    work.roster |= {person.id} - {TEACHER.id} if work.kind == "match" else set()
        return word

    async def _go(self, session, word, person):
        """Returns whether they solved it."""
        go = Go(*(self.rng.random() < chance for chance in (0.2, 0.2, 0.3, 0.5)), self._today())
        who = {"player": person, "round": session.game.round.number}
        made = [moves.AskMeaning(**who)] * go.asked + [moves.AskHint(**who)] * go.hints
        made += [moves.Guess(_wrong(person.id), **who)] * go.wrong + [
            moves.Guess(word.text, **who)
        ] * go.solved
        for move in made:
            await self.services.sessions.play(session, move, next(self._ids))
            word.goes[person.id] = go
        await self._settle()
        return go.solved

    async def _maybe_accept(self, work, word, number):
        refused = [who for who, go in word.goes.items() if go.wrong and not go.solved]
        if refused and self.rng.random() < 0.4:
            await self._move(work, moves.Accept(_wrong(refused[0]), player=TEACHER, round=number))
            word.goes[refused[0]].solved, word.goes[refused[0]].wrong = True, 0

    async def _move(self, work, move):
        await self.services.sessions.play(self._session(work), move)
        await self._settle()

    async def _settle(self):
        await self.services.tasks.finish(60)

    def _session(self, work):
        return self.services.sessions.get(work.id)

    def _is_open(self, work, number):
        round_ = self._session(work).game.round
        return round_.number == number and round_.ending is None

    def _today(self):
        return datetime.fromtimestamp(self.clock.now(), ZONE).date()


def _wrong(user_id):
    return "xyz" + "q" * user_id
