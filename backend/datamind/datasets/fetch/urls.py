"""Parses a URL, shows it without its secrets, and finds the file behind a GitHub page."""

import re

from httpx2 import URL, InvalidURL

from datamind.errors import UnreadableData

# Any parameter may be a key or a signature, so values are hidden unless they are known to say only which data is meant.
PLAIN_PARAMETERS = {"dl", "download", "export", "format", "gid", "limit", "output", "page", "raw", "sheet", "version"}
GITHUB_FILE_PAGE = re.compile(r"(/[^/]+/[^/]+)/(?:blob|blame)(/[^/]+/.+)")


def parse(text: str) -> URL:
    # A URL that does not parse is not quoted, since nothing says which part of it is a password.
    invalid = UnreadableData(
        "The URL is not valid. Write it as https://host/path, and percent-encode any / ? or # in a password."
    )
    try:
        url = URL(text)
        if is_fetchable(url):
            return url
    except (InvalidURL, UnicodeError):
        raise invalid from None
    raise invalid


def is_fetchable(url: URL) -> bool:
    labels = url.raw_host.removesuffix(b".").split(b".")
    return (
        url.scheme in ("http", "https")
        and all(0 < len(label) < 64 for label in labels)
        and (url.port is None or 0 < url.port < 65536)
    )


def shown(url: URL) -> str:
    query = "&".join(_shown_parameter(pair) for pair in re.split("[&;]", url.query.decode()) if pair)
    # Some servers put a session's id after a semicolon.
    path = re.sub(r";[^/=]+=[^/]*", "", _raw_path(url))
    return f"{url.scheme}://{url.netloc.decode()}{path}{'?' if query else ''}{query}"


def behind_github_page(url: URL, base: str) -> URL:
    """The file that a GitHub page shows. Any other URL comes back as it is."""
    page = GITHUB_FILE_PAGE.fullmatch(_raw_path(url))
    if not page or url.host not in ("github.com", "www.github.com"):
        return url
    # GitHub redirects /raw/ to a Git LFS file's content, where raw.githubusercontent.com has only the pointer.
    return URL(f"{base}{page[1]}/raw{page[2]}")


def _raw_path(url: URL) -> str:
    return url.raw_path.decode().partition("?")[0]


def _shown_parameter(pair: str) -> str:
    name, _, value = pair.partition("=")
    if name.lower() in PLAIN_PARAMETERS:
        return pair
    return f"{name}=..." if value.strip("=") else "..."
