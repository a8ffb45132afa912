import polars as pl
import pytest

from datamind.datasets.profile import Profile, profile_table


@pytest.fixture(scope="session")
def profile(tmp_path_factory):
    """Store the given columns and profile them. Every profile has to survive the JSON that it is kept as."""
    path = tmp_path_factory.mktemp("profile") / "table [1].parquet"

    def run(columns):
        pl.DataFrame(columns).write_parquet(path)
        result = profile_table(path)
        assert Profile.model_validate_json(result.model_dump_json()) == result
        return result

    return run


@pytest.fixture(scope="session")
def alerts(profile):
    def run(kind, columns):
        return [alert for alert in profile(columns).alerts if alert.kind == kind]

    return run
