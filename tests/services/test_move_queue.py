"""Which moves share a commit, through the real services and database."""

import asyncio
import gc
from itertools import count
from random import Random

import pytest
from msgspec.structs import replace
from sqlalchemy import select

from benchmarks.seeding import RACE, ManualClock, deliver, new_games, services_on, wrong_guess
from bot.engine import moves
from bot.engine.state import Player
from bot.services import move_queue
from bot.storage.tables.play import attempts

_ids = count(100)


@pytest.fixture
async def services(migrated_url):
    async with services_on(migrated_url, ManualClock()) as services:
        services.sessions.committer.queue.gather_seconds = 0.1
        yield services


@pytest.fixture
def endless_gathering(services):
    """So that a gathered move is stored only when something other than time calls for it."""
    services.sessions.committer.queue.gather_seconds = 3600


def without_hanging(awaitable):
    return asyncio.wait_for(awaitable, 60)


async def start(services, how_many, rules=RACE):
    games = await services.sessions.start(*new_games([(n, n) for n in range(1, how_many + 1)], rules))
    await deliver(services, games)
    return games


def guess(services, session, *, right=False, typed=True):
    word, number = session.game.round.entry.word, next(_ids)
    text, player = word if right else wrong_guess(word), Player(number, f"Student {number}")
    return services.sessions.submit(session, moves.Guess(text, player=player, in_public=typed), number)


async def during_a_commit(services, session, *games):
    """A typed wrong guess in each of the games, which arrives while another move is being stored."""
    first = guess(services, session, typed=False)
    await asyncio.sleep(0)
    later = [guess(services, each) for each in games]
    await first
    return later


async def stored(services, session):
    query = select(attempts.c.round, attempts.c.outcome).where(attempts.c.game_id == session.id)
    rows = await services.database.read(lambda db: db.execute(query.order_by(attempts.c.discord_id)).all())
    return [tuple(row) for row in rows]


async def test_an_idle_bot_stores_a_typed_wrong_guess_at_once(services, endless_gathering):
    (game,) = await start(services, 1)
    for _ in range(2):
        assert (await without_hanging(guess(services, game))).outcome is moves.Outcome.WRONG


async def test_a_win_takes_its_own_games_guesses_and_leaves_the_others(services, endless_gathering):
    ours, theirs = await start(services, 2)
    before_win, elsewhere = await during_a_commit(services, ours, ours, theirs)
    win = await without_hanging(guess(services, ours, right=True))
    assert win.outcome is moves.Outcome.RIGHT
    assert before_win.result().outcome is moves.Outcome.WRONG
    assert await stored(services, ours) == [(1, "wrong"), (1, "wrong"), (1, "right")]
    assert not elsewhere.done() and await stored(services, theirs) == []
    await without_hanging(services.sessions.committer.flush())
    assert await stored(services, theirs) == [(1, "wrong")]


async def test_gathered_guesses_share_one_commit(services, endless_gathering):
    games, committer = await start(services, 3), services.sessions.committer
    answers = await during_a_commit(services, games[0], games[0])
    before = committer.commits
    for game in games:
        await stored(services, game)  # Time passes between them.
        answers.append(guess(services, game))
    await without_hanging(committer.flush())
    assert [each.result().outcome for each in answers] == [moves.Outcome.WRONG] * 4
    assert committer.commits == before + 1


@pytest.mark.parametrize(
    ("rules", "typed"),
    [(RACE, False), (replace(RACE, everyone=True), True), (replace(RACE, mode="quiz"), True)],
)
async def test_a_guess_by_command_or_on_a_word_with_private_answers_is_not_gathered(
    services, endless_gathering, rules, typed
):
    ours, theirs = await start(services, 2, rules)
    first = services.sessions.submit(theirs, moves.Tick())
    await asyncio.sleep(0)
    assert not first.done()
    step = await without_hanging(guess(services, ours, typed=typed))
    assert first.done()
    assert step.outcome is (moves.Outcome.NOT_COUNTED if typed else moves.Outcome.WRONG)


async def test_a_gathered_guess_is_stored_beside_an_unbroken_run_of_urgent_moves(services):
    busy, quiet = await start(services, 2)
    (gathered,) = await during_a_commit(services, busy, quiet)
    async with asyncio.timeout(60):
        while not gathered.done():
            services.sessions.submit(busy, moves.Tick())
            await asyncio.sleep(0)
    assert await stored(services, quiet) == [(1, "wrong")]


async def test_a_gathered_guess_is_stored_when_nothing_follows_it(services):
    (game,) = await start(services, 1)
    (gathered,) = await during_a_commit(services, game, game)
    assert (await without_hanging(gathered)).outcome is moves.Outcome.WRONG
    assert await stored(services, game) == [(1, "wrong")] * 2


async def test_a_right_answer_in_the_grace_period_is_not_gathered(services, endless_gathering):
    (game,) = await start(services, 1)
    late = moves.Guess(game.game.round.entry.word, player=Player(7, "Student"), in_public=True)
    await guess(services, game, right=True)
    services.sessions.submit(game, moves.Tick())
    await asyncio.sleep(0)
    assert (await without_hanging(services.sessions.submit(game, late))).outcome is moves.Outcome.RIGHT


async def test_flush_waits_for_the_commit_under_way(services):
    (game,) = await start(services, 1)
    answer = guess(services, game)
    await asyncio.sleep(0)
    await services.sessions.committer.flush()
    assert answer.done()


async def test_a_full_batch_splits_no_shared_move_and_leaves_the_rest_urgent(
    services, endless_gathering, monkeypatch
):
    monkeypatch.setattr(move_queue, "_LARGEST_BATCH", 2)
    *classes, other = await start(services, 4)
    before, shared = services.sessions.committer.commits, moves.Tick()
    together = [services.sessions.submit(each, shared) for each in classes]
    last = guess(services, other, typed=False)
    await together[0]
    assert all(each.done() for each in together)
    await without_hanging(last)
    assert services.sessions.committer.commits == before + 2


@pytest.mark.parametrize("turns", range(1, 6))
async def test_the_simulator_comes_to_rest_after_overlapping_guesses(school, turns):
    await school.start("pumpkin\nlantern")
    (game,) = school.bot.services.sessions
    for student in (school.ana, school.ben):
        school.env.backend.create_message(school.channel.id, student.id, wrong_guess(game.game.round.word))
        for _ in range(turns):
            await asyncio.sleep(0)
    await school.env.settle()
    assert await stored(school.bot.services, game) == [(1, "wrong")] * 2


@pytest.mark.parametrize("seed", range(5))
async def test_each_games_moves_are_played_once_and_in_order(services, monkeypatch, seed):
    monkeypatch.setattr(move_queue, "_LARGEST_BATCH", 4)
    rng, games = Random(seed), await start(services, 4)
    answers = {game: [] for game in games}
    for _ in range(60):
        game = rng.choice(games)
        answers[game].append(guess(services, game, typed=rng.random() < 0.8))
        if rng.random() < 0.3:
            await stored(services, game)
    await without_hanging(services.sessions.committer.flush())
    for game, own in answers.items():
        assert [len(each.result().game.scores) for each in own] == list(range(1, len(own) + 1))
        assert len(await stored(services, game)) == len(own)


async def test_a_refused_move_leaves_nothing_for_the_garbage_collector(services):
    (game,) = await start(services, 1)
    late = moves.Guess("late", player=Player(7, "Student"), round=9)
    gc.collect()
    gc.disable()
    try:
        try:
            await services.sessions.play(game, late)
        except moves.QuietRefusal:
            await guess(services, game)
        else:
            pytest.fail("It was not refused")
        kept = [each.move for each in gc.get_objects() if isinstance(each, move_queue.QueuedMove)]
    finally:
        gc.enable()
    assert late not in kept
