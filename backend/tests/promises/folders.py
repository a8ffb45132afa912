"""The data folders that releases made, and how to ask one what it holds. scripts/record_data_folder.py adds one."""

import hashlib
import json
import os
import tarfile
from pathlib import Path
from unittest.mock import patch

import datamind
from tests.app.server import EMAIL, PASSWORD, Server, events_until

FOLDERS = Path(__file__).with_name("folders")
# Rows name the files that they were made from, so every folder is made in this place, which is no machine's own.
BIRTHPLACE = Path("/tmp/datamind-sample")
# Worked out anew for each request, so a later version may differ.
_NOT_STORED = {"active_jobs", "insight_count", "score", "similarity"}


def unpack(version, home):
    with tarfile.open(FOLDERS / version / "home.tar.xz") as packed:
        packed.extractall(home, filter="data")
    return home


class Reopened(Server):
    """Signed in by the stored password. It soon takes the folder's old worker for dead."""

    def __init__(self, home, **settings):
        usual = {"AUTH__PASSWORD": None, "RECALL__ENABLED": "true", "RECALL__LEARN": "false"}
        super().__init__(home, **usual, WORKER__SILENCE_SECONDS=2, **settings)
        self.home = home

    def __enter__(self):
        super().__enter__().sign_in(email=EMAIL, password=PASSWORD)
        return self

    def answer(self, request):
        text = json.dumps(self._reply(request))
        for home in (self.home, BIRTHPLACE / "home"):
            text = text.replace(str(home), "HOME")
        return json.loads(text, object_hook=lambda found: {key: found[key] for key in found if key not in _NOT_STORED})

    def _reply(self, request):
        match request:
            case {"get": path}:
                return self.http.get(path).raise_for_status().json()
            case {"text": path}:
                return self.http.get(path).raise_for_status().text
            case {"stored_file": path}:
                return hashlib.sha256(self.http.get(path).raise_for_status().content).hexdigest()
            case {"opens": path}:
                return bool(self.http.get(path).raise_for_status().content)
            case {"events_until": seq}:
                with self.socket("since=0") as socket:
                    return events_until(socket, lambda event: event["seq"] >= seq)
            case {"tool": tool, "arguments": arguments, "profile": profile}:
                with patch.dict(os.environ, self.env):
                    return datamind.call(tool, arguments, profile=profile)
            case {"tool": tool, "arguments": arguments, "pinned": True}:
                operation = self.call("datamind_operation_begin", mode="read")["operation_id"]
                return self.call(tool, **arguments, operation_id=operation)
            case {"tool": tool, "arguments": arguments, "only": field}:
                return self.call(tool, **arguments)[field]
            case {"tool": tool, "arguments": arguments}:
                return self.call(tool, **arguments)
        raise ValueError(request)
