from datamind.cli import flags
from datamind.cli.session import Session, run_session
from datamind.cli.terminal import out, plain, print_json
from datamind.methods.words import count


def reindex(as_json: flags.AsJson = False) -> None:
    """Rebuild the index that recall searches, from the stored findings."""

    async def work(session: Session) -> tuple[int, int]:
        from datamind.analysis.recall.past import count_remembered

        session.live.stage("Rebuilding the recall index")
        await session.runtime.recall_index(session.live.stage).rebuild()
        return await count_remembered(session.runtime.db)

    insights, datasets = run_session(work)
    if as_json:
        print_json({"insights": insights, "datasets": datasets})
    else:
        out.print(plain(f"Indexed {count(insights, 'insight')} from {count(datasets, 'dataset')}."))
