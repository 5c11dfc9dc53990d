"""`--no-skips`, as a pytest plugin: on a machine that should have everything, a skip is a failure."""

from pathlib import Path

import pytest

_SHARED = Path(__file__).resolve().parents[2] / "shared"


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


def _fail_if_skipped(report, config):
    if report.skipped and config.getoption("--no-skips") and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2]
        # ../shared is no part of the project, so a clean checkout must pass without it.
        if _SHARED.is_dir() or "shared" not in reason:
            report.outcome, report.longrepr = "failed", f"--no-skips forbids this. {reason}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    return _fail_if_skipped((yield), item.config)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report(collector):
    return _fail_if_skipped((yield), collector.config)
