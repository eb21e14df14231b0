import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from whyimitate.cli import main

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def cli():
    """Run the command line in this process: `cli("check", "y").exit_code`, `.stdout`, `.stderr`."""
    return lambda *args: CliRunner().invoke(main, [str(arg) for arg in args], catch_exceptions=False)
