"""Fill a profile with the made-up company. Run it from the checkout's root; a second run changes nothing."""

import json
from pathlib import Path

import datamind

HERE = Path(__file__).parent

results = [
    datamind.call("kb_add_path", {"path": HERE / "documents"}),
    datamind.call("db_import_path", {"path": HERE / "tables"}),
    datamind.call("graph_upsert_triples", {"triples": json.loads((HERE / "relations.json").read_bytes())}),
    *(datamind.call("memory_save", {"text": line}) for line in (HERE / "memories.txt").read_text().splitlines()),
]
for result in results:
    print(result["summary"])
