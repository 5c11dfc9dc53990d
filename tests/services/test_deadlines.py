"""The policy for trying again."""

from itertools import pairwise

import pytest

from bot.services.tasks import Tasks
from bot.services.timing.deadlines import Deadlines, TryLater
from bot.storage.database import StorageUnavailable


class Clock:
    """Jumps to each timer in turn."""

    def __init__(self):
        self.at = 0.0
        self.tasks = Tasks()
        self._timers = []

    def now(self):
        return self.at

    def call_later(self, seconds, callback):
        self._timers.append(timer := (self.at + seconds, callback))
        return lambda: self._timers.remove(timer)

    async def run_out(self):
        while self._timers:
            self.at, callback = self._timers.pop(0)
            callback()
            await self.tasks.finish(5)


class Failing:
    def __init__(self, clock, trouble, times):
        self._clock, self._trouble, self._times = clock, trouble, times
        self.tried_at = []

    def __call__(self):
        self.tried_at.append(self._clock.at)
        if len(self.tried_at) <= self._times:
            raise self._trouble

    @property
    def waits(self):
        return [later - earlier for earlier, later in pairwise(self.tried_at)]


@pytest.mark.parametrize(
    ("trouble", "options", "waits"),
    [
        (TryLater, {}, [1, 2, 4, 8, 16, 32, 60, 60]),
        (TryLater, {"longest_wait": 3}, [1, 2, 3, 3]),
        (StorageUnavailable, {}, [1, 2, 4, 5, 5]),
    ],
)
async def test_the_wait_doubles_up_to_its_limit_until_the_action_is_done(trouble, options, waits):
    clock = Clock()
    action = Failing(clock, trouble, len(waits))
    await Deadlines(clock, clock.tasks).run("key", action, **options)
    await clock.run_out()
    assert action.waits == waits


async def test_a_try_in_between_does_not_start_the_waits_afresh():
    clock = Clock()
    deadlines, action = Deadlines(clock, clock.tasks), Failing(clock, TryLater, 3)
    await deadlines.run("key", action)
    await deadlines.run("key", action)
    await clock.run_out()
    assert action.waits == [0, 1, 2]


@pytest.mark.parametrize(("requests", "a_second"), [(1, 12), (2, 6)])
async def test_dates_that_are_tried_again_still_start_only_a_few_each_second(requests, a_second):
    clock = Clock()
    deadlines = Deadlines(clock, clock.tasks)
    actions = [Failing(clock, TryLater, 2) for _ in range(50)]
    for action in actions:
        deadlines.set_date(action, 10, action, requests=requests)
    await clock.run_out()
    tries = [at for action in actions for at in action.tried_at]
    assert len(tries) == 150
    assert max(map(tries.count, tries)) == a_second
