"""What the tests of matches share."""

from fractions import Fraction

from tests.features.reports.steps import LIST, WORDS
from tests.school import answer_to, said, text_of


class Class:
    """A class, with its own tally of what each student has earned."""

    def __init__(self, school, name, size):
        self.school, self.name = school, name
        self.channel = school.guild.create_text_channel(name)
        self.students = [school.student(f"{name}-{number}") for number in range(size)]
        self.points = self.solved = 0
        self.answered = set()

    async def join(self):
        lobby = (await self.school.teacher.slash(self.channel, "match join", name="Cup")).response
        for student in self.students:
            await student.click(lobby, label="Join")
        assert f"{len(self.students)} joined" in text_of(lobby)

    async def answer(self, student, *, wrong=0, ask=False, right=True):
        puzzle = self.school.last(self.channel)
        if ask:
            await student.click(puzzle, label="Meaning")
        for _ in range(wrong):
            await self.school.guess(student, "zzz", self.channel)
        if right:
            assert "You got it!" in said(await self.school.answer(student, puzzle, answer_to(puzzle, WORDS)))
            self.points += 100 - 10 * (wrong + ask)
            self.solved += 1
        if wrong or right or ask:
            self.answered.add(student.id)

    async def play_round(self, number):
        for place, student in enumerate(self.students):
            turn = place + number * len(self.students)
            if place != 3:
                await self.answer(student, wrong=turn % 3, ask=turn % 4 == 0, right=turn % 5 != 0)

    def line(self, rounds):
        size = len(self.students)
        score = float(Fraction(self.points, size))
        right = int(Fraction(100 * self.solved, size * rounds) + Fraction(1, 2))
        return f"{self.name} {score:,.1f}\n{right}% right · {len(self.answered)} of {size} took part"


async def set_up(school, sizes, **options):
    await school.save_list("Weather", LIST)
    await school.bot.services.guilds.change(school.guild.id, speed_bonus=False)
    await school.teacher.slash(school.channel, "match create", name="Cup", list="weather", **options)
    classes = [Class(school, f"room-{letter}", size) for letter, size in zip("abc", sizes, strict=False)]
    for each in classes:
        await each.join()
    return classes


async def start(school, channel=None):
    return await school.teacher.slash(channel or school.channel, "match start", name="cup")


def finals(school, channel):
    return [message for message in school.public(channel) if "Final standings" in text_of(message)]
