"""What the tests of practice, homework and the daily word share."""

from sqlalchemy import select

from bot.storage.tables import games, matches, results
from tests.school import answer_to, labels_of, text_of

HOUR = 60 * 60
DAY = 24 * HOUR
MEANINGS = {
    "garden": "a place for plants",
    "window": "glass in a wall",
    "pencil": "it writes",
    "rabbit": "it hops",
}
WORDS = list(MEANINGS)


def listing(words=WORDS):
    return "word,meaning\n" + "".join(f"{word},{MEANINGS.get(word, 'a thing')}\n" for word in words)


class Board:
    """A student's private game, played by its buttons."""

    def __init__(self, student, result, words=WORDS):
        self.student, self.words = student, words
        self.message = result.response

    @property
    def word(self):
        """A word that is known well is asked by its meaning."""
        if "Letters" in labels_of(self.message):
            return next(word for word in self.words if f"# {MEANINGS[word]}\n" in text_of(self.message))
        return answer_to(self.message, self.words)

    @property
    def open(self):
        return "Answer" in labels_of(self.message)

    async def press(self, label):
        return self._follow(await self.student.click(self.message, label=label))

    async def answer(self, text=None):
        form = await self.student.click(self.message, label="Answer")
        return self._follow(await self.student.submit_modal(form, {"word": text or self.word}))

    async def finish(self, skipping=()):
        """Returns the words in the order they came."""
        seen = []
        while self.open:
            seen.append(self.word)
            await (self.press("Skip") if self.word in skipping else self.answer())
        return seen

    def _follow(self, result):
        if result.response and result.response.components:
            self.message = result.response
        return result


async def results_from(school, source):
    query = select(results).join(games, games.c.id == results.c.game_id).where(games.c.source == source)
    return await school.rows(query.order_by(results.c.round))


async def open_match(school, words):
    await school.save_list("Cup words", listing(words))
    await school.teacher.slash(school.other_channel, "match create", name="Cup", list="Cup words")
    assert await school.rows(select(matches))


async def close_match(school):
    await school.teacher.slash(school.other_channel, "match cancel", name="Cup")


async def post_daily_word(school, words=WORDS):
    """Returns the puzzle, a second after it was posted. The clock starts at midnight."""
    await school.save_list("Daily", listing(words))
    await school.teacher.slash(school.channel, "daily set", time="8:00", list="Daily")
    await school.env.advance_time(8 * HOUR + 1)
    return school.last()


async def begin_homework(school, student, words=WORDS, **options):
    await school.save_list("Homework", listing(words))
    await school.teacher.slash(
        school.channel, "homework set", list="Homework", words=len(words), due="3d", **options
    )
    return Board(student, await student.click(school.last(), label="Start"), words)
