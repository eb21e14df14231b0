import compileall
import gc

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from symbolic.cores import free_memory_seldom
from whyimitate.cli import main

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_sessionstart(session):
    """The tests start many interpreters. Where none may write bytecode, each would compile the source."""
    free_memory_seldom()
    for package in ("whyimitate", "counterexamples", "symbolic"):
        compileall.compile_dir(session.config.rootpath / package, quiet=2)


def pytest_sessionfinish():
    """Or pytest walks the theories' millions of terms five more times as it ends."""
    gc.freeze()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share one worker. So do all that need the theories, which are then checked only once."""
    for item in items:
        needs_theories = {"library", "libraries"} & set(item.fixturenames)
        if not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group("theories" if needs_theories else item.path.stem))


@pytest.fixture
def cli():
    """Run the command line in this process: `cli("check", "y").exit_code`, `.stdout`, `.stderr`."""
    return lambda *args: CliRunner().invoke(main, [str(arg) for arg in args], catch_exceptions=False)
