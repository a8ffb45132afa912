"""Tools read only the allowed folders."""

import pytest

from datamind.config import load_settings
from datamind.errors import Refused, UnreadableData
from datamind.tools.paths import Paths


@pytest.fixture
def folders(tmp_path):
    for name in ("work/notes.md", "work/.keys/key.txt", "work-other/plan.md", "outside/secret.md"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    (tmp_path / "work/link.md").symlink_to(tmp_path / "outside/secret.md")
    (tmp_path / "work/door").symlink_to(tmp_path / "outside")
    return tmp_path


@pytest.mark.parametrize(
    "path",
    ["../outside/secret.md", "../outside/none.md", "link.md", "door/secret.md", "../work-other/plan.md", ".keys"],
)
async def test_a_path_that_leads_elsewhere_is_refused_until_it_is_listed(db, folders, path):
    with pytest.raises(Refused, match="DATAMIND__TOOLS__ALLOWED_PATHS"):
        await Paths(db, load_settings(), folders / "work").locate(path)

    listed = load_settings(tools={"allowed_paths": f"{folders}/outside:{folders}/work-other:{folders}/work/.keys"})
    assert Paths(db, listed, folders / "work").check(folders / "work" / path) == (folders / "work" / path).resolve()


async def test_the_data_folder_is_closed_even_inside_an_allowed_one(db, tmp_path):
    upload = tmp_path / "home/profiles/other/files/theirs.md"
    upload.parent.mkdir(parents=True)
    upload.write_text("Another profile's.")

    for path in (upload, db.folder / "datamind.db"):
        with pytest.raises(Refused, match="own data folder"):
            await Paths(db, load_settings(), tmp_path).locate(str(path))


@pytest.mark.parametrize("has_working_folder", [True, False])
async def test_a_bare_name_finds_an_upload(db, penguins, folders, has_working_folder):
    paths = Paths(db, load_settings(), folders / "work" if has_working_folder else None)
    paths.uploads.mkdir()
    (paths.uploads / "policy.md").write_text("Uploaded.")

    assert (await paths.locate("policy.md")).path.read_text() == "Uploaded."
    assert (await paths.locate("penguins.csv")).path.read_text().startswith("species,")
    for wrong in ("other.md", "nul\0.md", "x" * 5000):
        with pytest.raises(UnreadableData):
            await paths.locate(wrong)
