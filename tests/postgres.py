"""PostgreSQL for tests, as a pytest plugin.

TEST_POSTGRES_URL names a server on which tests may create and drop databases; `. .ci/postgres` starts one.
Without it these tests are skipped or, with REQUIRE_POSTGRES=1, fail. All of tests/storage runs on both
databases, as does a test marked `@on_both`. `pytest --postgres` runs just the other tests that have a
`database_url`, and gives them one there.
"""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from sqlalchemy import NullPool, create_engine

from bot.storage.database import parse_url

BACKENDS = ("sqlite", "postgresql")
on_both = pytest.mark.parametrize("backend", BACKENDS)
on_postgres = pytest.mark.parametrize("backend", ["postgresql"])


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="give tests a PostgreSQL database, not SQLite")


def pytest_collection_modifyitems(config, items):
    def changes(item):
        chosen = getattr(getattr(item, "callspec", None), "params", {})
        return "backend" in item.fixturenames and "backend" not in chosen

    if config.getoption("--postgres"):
        config.hook.pytest_deselected(items=[item for item in items if not changes(item)])
        items[:] = filter(changes, items)


def _do_without(reason):
    if os.environ.get("REQUIRE_POSTGRES") == "1":
        pytest.fail(f"REQUIRE_POSTGRES is set, but {reason}", pytrace=False)
    pytest.skip(reason)


def _server_url():
    url = os.environ.get("TEST_POSTGRES_URL")
    if not url:
        _do_without("TEST_POSTGRES_URL is not set")
    return url


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def administer(url, statement):
    engine = create_engine(parse_url(url), poolclass=NullPool, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(statement)


@contextmanager
def _own_database():
    server, name = _server_url(), f"scramble_test_{secrets.token_hex(6)}"
    administer(server, f"CREATE DATABASE {name} TEMPLATE template0 ENCODING 'UTF8'")
    try:
        yield parse_url(server).set(drivername="postgresql", database=name).render_as_string(False)
    finally:
        administer(server, f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def backend(request):
    return "postgresql" if request.config.getoption("--postgres") else "sqlite"


@pytest.fixture
def new_database(tmp_path):
    """Call it with a backend's name for the URL of another empty database."""
    with ExitStack() as stack:

        def make(backend):
            if backend == "sqlite":
                return f"sqlite:///{(tmp_path / f'{secrets.token_hex(4)}.db').as_posix()}"
            return stack.enter_context(_own_database())

        yield make


class Cluster:
    """A PostgreSQL server of one test's own, on loopback, to stop and restart. Its calls block."""

    def __init__(self, binaries):
        self._binaries = binaries
        # PostgreSQL will not run as root.
        self._user = "postgres" if os.name == "posix" and os.geteuid() == 0 else None
        self._port = free_port()
        self.url = f"postgresql://postgres@127.0.0.1:{self._port}/postgres"

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="scramble-postgres-"))
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run(
            "initdb", "--no-sync", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--no-locale"
        )
        with (self._folder / "data" / "postgresql.conf").open("a") as settings:
            settings.write(f"listen_addresses='127.0.0.1'\nport={self._port}\n")
            settings.write("unix_socket_directories=''\nfsync=off\n")
        self.start()
        return self

    def __exit__(self, *_):
        if (self._folder / "data" / "postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self._folder, ignore_errors=True)

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log=log")

    def stop(self):
        """As in a crash: nobody is told, and the next start recovers from the log."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def restart(self):
        self.stop()
        self.start()

    def _run(self, program, *arguments):
        command = [self._binaries / program, "--pgdata=data", *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, stdout=subprocess.DEVNULL, check=True)


@pytest.fixture
def cluster():
    _server_url()
    on_path = shutil.which("initdb")
    found = [Path(on_path).resolve()] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not found:
        _do_without("PostgreSQL's initdb is not installed")
    with Cluster(found[-1].parent) as started:
        yield started
