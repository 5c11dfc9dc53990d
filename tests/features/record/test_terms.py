"""After a random term, every figure equals the count in the register."""

import csv
import io
from collections import Counter
from random import Random

import pytest

from bot.features.daily import queries as daily
from bot.features.homework.views import overview
from bot.features.leaderboard.ranking import leaderboard, own_line
from bot.features.practice.queries import history
from bot.features.practice.summary import read_summary
from bot.features.reports import job
from bot.features.reports.history import Scope
from tests.features.record.register import leaderboard_points, solved_of
from tests.features.record.term import CHANNELS, GUILD, STUDENTS, TEACHER, ZONE, Term
from tests.postgres import on_both


def table(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def of(lines, student):
    return [line for line in lines if line.student == student]


def check_report(term, lines, **scope):
    report = job.build_report(term.services.database.url, Scope(GUILD, **scope), ZONE, "", 10**7)
    summary = report.summary
    assert (summary.ratio.solved, summary.ratio.goes) == solved_of(lines)
    assert summary.words == len({line.word for line in lines})
    hard = {line.word for line in lines if not line.unaided}
    assert len(summary.hardest) == min(8, len(hard))
    for each in summary.hardest:
        assert each.entry.word in hard
        assert (each.ratio.solved, each.ratio.goes) == solved_of(
            [n for n in lines if n.word == each.entry.word]
        )
    for each in summary.struggling:
        own = of(lines, int(each.name.split()[1]))
        assert (each.ratio.solved, each.ratio.goes, each.unaided) == (
            *solved_of(own),
            sum(n.unaided for n in own),
        )
    if not lines:
        return []
    missed = {(row["Discord id"], row["Word"]): int(row["Missed"]) for row in table(report.table)}
    assert +Counter(missed) == Counter((f"id:{n.student}", n.word) for n in lines if not n.solved)
    gradebook = table(report.gradebook)
    for row in gradebook:
        own = of(lines, int(row["Discord id"][3:]))
        *cells, solved, unaided, dealt, _ = (int(cell or 0) for cell in list(row.values())[1:-1])
        assert "channel_id" not in scope or "" not in row.values()
        assert (solved, dealt, unaided) == (*solved_of(own), sum(line.unaided for line in own))
        by_work = Counter("daily" if n.work.kind == "daily" else n.work for n in own if n.solved)
        assert sorted(filter(None, cells)) == sorted(by_work.values())
    return gradebook


async def check_students(term, lines):
    read = term.services.database.read
    for student in STUDENTS:
        own = of(lines, student.id)
        for period in ("all", "season:1"):
            stats = await read(own_line, GUILD, student.id, period)
            shown = (stats.solved, stats.played, stats.points) if stats else (0, 0, 0)
            assert shown == (*solved_of(own), leaderboard_points(own))
        practised = await read(history, student.id, GUILD)
        assert Counter((row.word, row.solved) for row in practised) == Counter(
            (n.word, n.solved) for n in own
        )
        check_report(term, own, user_id=student.id)
    assert TEACHER.id not in [line.id for line in await read(leaderboard, GUILD, "all")]


async def check_homework(term, work, lines):
    homework, class_ = await term.homework.get(GUILD, work.id), term.roster(work.channel)
    lines = [line for line in lines if line.student in class_]
    students = await term.homework.class_work(homework)
    text = overview(homework, students, 1, 0).embeds[0].description
    assert ("({} of {})".format(*solved_of(lines)) in text) == bool(lines)
    assert {each.name for each in students if each.moved_on} == {
        f"student {n}" for n in work.movers() & class_
    }
    if work.is_open and (to_do := 3 * len(class_) - len(lines)):
        assert f"{to_do} to do" in text
    check_report(term, lines, channel_id=work.channel, homework_id=work.id)


async def check_match(term, name, works):
    match = await term.lobby.named(GUILD, name)
    standings = {each.channel_id: each for each in await term.runner.standings(match)}
    lines = {work: [line for line in work.lines() if line.student != TEACHER.id] for work in works}
    for work in works:
        shown, (solved, dealt) = standings[work.channel], solved_of(lines[work])
        assert (shown.roster, shown.took_part) == (len(work.roster), len(work.movers() - {TEACHER.id}))
        assert shown.score == pytest.approx(sum(line.points for line in lines[work]) / len(work.roster))
        assert shown.accuracy == pytest.approx(solved / (dealt or 1))
    check_report(term, [line for each in lines.values() for line in each], match_id=match.id)


async def check(term):
    read, lines = term.services.database.read, term.lines()
    await check_students(term, lines)
    for channel in CHANNELS:
        class_ = term.roster(channel)
        theirs = [line for line in lines if line.work.channel == channel and line.student in class_]
        if gradebook := check_report(term, theirs, channel_id=channel):
            to_do = {
                f"id:{who}": sum(
                    3 - len(of(work.lines(), who)) for work in term.due if work.channel == channel
                )
                for who in class_
            }
            assert {row["Discord id"]: int(row["To do"]) for row in gradebook} == to_do
    for name, works in term.matches.items():
        await check_match(term, name, works)
    for work in term.works:
        lines = [line for line in work.lines() if line.student != TEACHER.id]
        if work.kind == "homework":
            await check_homework(term, work, lines)
        elif work.kind == "daily":
            recap = await read(daily.outcome, work.id)
            assert (recap.solved, recap.tried) == solved_of(lines)
        else:
            for student in STUDENTS:
                summary, own = await read(read_summary, work.id, student.id), of(lines, student.id)
                assert [(row.word, row.solved) for row in summary.words] == [(n.word, n.solved) for n in own]
                assert summary.points == sum(line.points for line in own)


@pytest.fixture
def play(migrated_url, monkeypatch, caplog):
    monkeypatch.setattr(job, "_chart", lambda *_: b"")

    async def play(seed, steps):
        term = Term(migrated_url, Random(seed))
        await term.open()
        try:
            for _ in range(steps):
                await term.step()
            await check(term)
        finally:
            await term.close()
        assert not [record for record in caplog.records if record.levelname == "ERROR"]

    return play


@on_both
async def test_a_short_term(play):
    await play(seed=1, steps=25)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2, 10))
async def test_a_long_term(play, seed):
    await play(seed, steps=80)
