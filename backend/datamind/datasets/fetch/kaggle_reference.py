"""Names a Kaggle dataset, from `kaggle:owner/slug` or from the address of one of its pages."""

import re
from dataclasses import dataclass, replace
from urllib.parse import quote

from httpx2 import URL

from datamind.errors import UnreadableData

DATASET = r"(?P<dataset>[\w-][\w.-]*/[\w-][\w.-]*)(?:/versions?/(?P<version>\d+))?"
SHORT_FORM = re.compile(rf"{DATASET}(?:/(?P<file>.*))?", re.ASCII)
DOWNLOAD_PATH = re.compile(rf"/api/v1/datasets/download/{SHORT_FORM.pattern}", re.ASCII)
# Older links leave out /datasets, so Kaggle's other sections must not be taken for owners.
SECTIONS = "api|benchmarks|c|code|competitions|datasets|discussions?|docs|learn|models|organizations"
PAGE_PATH = re.compile(rf"/(?:datasets/|(?!(?:{SECTIONS})/)){DATASET}(?:/.*)?", re.ASCII)


@dataclass(frozen=True)
class Reference:
    dataset: str
    version: str | None = None
    file: str | None = None

    def __str__(self) -> str:
        version = self.version and f"versions/{self.version}"
        return "kaggle:" + "/".join(part for part in (self.dataset, version, self.file) if part)

    def with_file(self, file: str | None) -> "Reference":
        # The name goes into the path of a request that carries the user's credentials.
        if file and (not file.isprintable() or {".", ".."} & set(re.split(r"[/\\]", file))):
            raise UnreadableData(f"{file!r} is not a file of a Kaggle dataset. Leave it out to see the files.")
        return replace(self, file=file or None)

    def url(self, base: str) -> URL:
        file = f"/{quote(self.file, safe='')}" if self.file else ""
        query = f"?datasetVersionNumber={self.version}" if self.version else ""
        return URL(f"{base}/api/v1/datasets/download/{self.dataset}{file}{query}")


def from_short_form(text: str) -> Reference:
    if not (match := SHORT_FORM.fullmatch(text.strip().strip("/").removeprefix("datasets/"))):
        raise UnreadableData(
            "A Kaggle dataset is written kaggle:owner/slug or kaggle:owner/slug/file, "
            "with the two names that follow /datasets/ in its page's address."
        )
    return Reference(match["dataset"], match["version"]).with_file(match["file"])


def from_page(url: URL) -> Reference:
    if not (match := DOWNLOAD_PATH.fullmatch(url.path) or PAGE_PATH.fullmatch(url.path)):
        raise UnreadableData(
            "This Kaggle page is not a dataset's. Give an address with /datasets/owner/slug in it. "
            "For a competition or a notebook, download the file in a browser and give the file."
        )
    asked = url.params.get("datasetVersionNumber", "")
    version = match["version"] or (asked if asked.isdecimal() else None)
    return Reference(match["dataset"], version).with_file(match.groupdict().get("file") or url.params.get("select"))
