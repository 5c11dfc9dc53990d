import pytest

from bot.storage.database import Database
from bot.storage.schema import migrate
from tests.postgres import BACKENDS


@pytest.fixture(params=BACKENDS)
def backend(request):
    return request.param


@pytest.fixture
def empty(database_url):
    opened = Database(database_url)
    yield opened
    opened.close()


@pytest.fixture
async def database(empty):
    await empty.write(migrate)
    return empty
