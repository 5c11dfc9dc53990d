from contextlib import ExitStack, closing

import pytest

from bot.storage.database import parse_url
from bot.storage.locks import LockTaken, OtherShardCount, lock_for
from tests.postgres import on_postgres


@pytest.fixture
def hold(database_url):
    with ExitStack() as stack:

        def take(*shards, url=database_url):
            lock = stack.enter_context(closing(lock_for(parse_url(url), *shards)))
            lock.hold()
            return lock

        yield take


@pytest.mark.parametrize("first", [(), (2, [1])], ids=["restore", "bot"])
@pytest.mark.parametrize("second", [(), (2, [0, 1])], ids=["restore", "bot"])
def test_one_holder_at_a_time(hold, first, second):
    lock = hold(*first)
    lock.hold()
    with pytest.raises(LockTaken):
        hold(*second)
    lock.close()
    hold(*second)


def test_each_database_has_its_own_locks(hold, backend, new_database):
    hold(1, [0])
    other = new_database(backend)
    hold(2, [0], url=other)
    with pytest.raises(LockTaken):
        hold(2, [0], url=other)


@pytest.mark.parametrize("backend", ["sqlite"])
def test_a_sqlite_file_is_locked_whole_under_any_name(hold, database_url, tmp_path):
    (tmp_path / "link.db").symlink_to(parse_url(database_url).database)
    hold(2, [0])
    with pytest.raises(LockTaken):
        hold(2, [1], url="sqlite:///link.db")


@on_postgres
def test_shards_share_a_database_only_under_one_count(hold):
    hold(3, [1])
    with pytest.raises(LockTaken, match="shard 1"):
        hold(3, [0, 1])
    with pytest.raises(OtherShardCount, match="SHARD_COUNT=3"):
        hold(4, [2])
    hold(3, [0, 2])


@on_postgres
def test_a_lock_is_taken_back_from_its_own_dead_connection(hold):
    lock = hold(1, [0])
    # As after a break in the network that the server has not noticed.
    abandoned, lock._connection = lock._connection, None
    lock.hold()
    abandoned.invalidate()
    with pytest.raises(LockTaken):
        hold(1, [0])
