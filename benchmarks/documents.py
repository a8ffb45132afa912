"""How well and how fast documents and memories are found. The texts are made up, and the labels are a model's.

python benchmarks/documents.py chinese     needs the sentence-transformers extra
python benchmarks/documents.py floor       for the embedder in DATAMIND__KNOWLEDGE__EMBEDDER
python benchmarks/documents.py speed
"""

import argparse
import asyncio
import statistics
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import numpy as np
from sqlalchemy import bindparam, select, update

from datamind.config import DEFAULT_EMBEDDER, load_settings
from datamind.db import Database, open_database
from datamind.db.knowledge_tables import Chunk
from datamind.knowledge.kb import KnowledgeBase
from datamind.vectors import Embedding
from datamind.vectors.embedder import normalised

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CHUNKS = 10_000
# A passage, a query that has its words, and one that shares no two adjacent characters with any passage.
CHINESE = [
    ("顾客可在收货后三十天内退货，货款将原路返还。", "退货期限", "买的东西不想要了能把钱拿回来吗"),
    ("出差住宿每晚不得超过六百元，须凭发票报销。", "出差住宿标准", "在外地办公时酒店最多能花多少钱"),
    ("员工每年享有十五天带薪年假。", "年假有几天", "我可以休息多久而且照样领工资"),
    ("登录密码至少十二位，每九十天更换一次。", "密码多久更换", "账号口令有什么安全要求"),
    ("车架保修五年，期间出现故障可免费维修。", "车架保修多久", "自行车坏了谁负责修理"),
    ("包裹由快递公司配送，通常三至五个工作日送达。", "快递几天送达", "我订的货什么时候能寄到"),
    ("发生火灾时请走楼梯撤离，切勿乘坐电梯。", "火灾怎么撤离", "大楼着火了该如何逃生"),
    ("食堂中午十一点半开放，提供素食套餐。", "食堂开放时间", "不吃肉的人去哪里吃饭"),
    ("薪水于每月二十五日汇入银行账户。", "薪水哪天汇入", "几号发工资"),
    ("地下车库设有八十个车位，访客需提前登记。", "访客车位", "开汽车来可以停在哪里"),
]
# A memory, and questions that it bears on.
MEMORIES = {
    "Churn means no login for 90 days.": ["What is the churn rate by plan?", "How many users became inactive?"],
    "Margin means price minus cost, divided by price.": ["Which item has the best margin?", "How profitable are we?"],
    "The school year starts in September.": ["How many pupils enrolled this school year?", "When does term begin?"],
    "A senior is a patient aged 65 or more.": ["What is the mean stay of seniors?", "How many elderly were admitted?"],
    "I prefer temperatures in Celsius.": ["How warm was July?", "Which unit do I like for temperature?"],
    "Maria leads the support team.": ["Who is in charge of support?", "What does Maria do?"],
    "Test accounts have an id below 100.": ["How many real accounts are there?", "Which ids are for testing?"],
    "A flight is late if it lands 15 minutes after schedule.": ["What share of flights is late?", "Delays by airline"],
}


@asynccontextmanager
async def knowledge_base(embedding: Embedding, files: dict[str, str]) -> AsyncIterator[tuple[Database, KnowledgeBase]]:
    with tempfile.TemporaryDirectory() as folder:
        async with open_database(Path(folder)) as db, AsyncExitStack() as stack:
            kb = KnowledgeBase(db, embedding, stack)
            for name, text in files.items():
                Path(folder, name).write_text(text, encoding="utf-8")
                await kb.add(Path(folder, name), name)
            yield db, kb


async def chinese() -> None:
    files = {f"{at}.txt": row[0] for at, row in enumerate(CHINESE)}
    for name in (DEFAULT_EMBEDDER, MULTILINGUAL):
        async with knowledge_base(Embedding(name), files) as (_, kb):
            for kind, column in (("with the passage's words", 1), ("in other words", 2)):
                results = [await kb.search(row[column], 3) for row in CHINESE]
                texts = [([each.text for each in found], row[0]) for found, row in zip(results, CHINESE, strict=True)]
                first, top = sum(got[:1] == [right] for got, right in texts), sum(right in got for got, right in texts)
                worded = sum(any(each.keyword_score for each in found) for found in results)
                print(f"{name}, {kind}: of {len(CHINESE)}, {first} first, {top} in the top 3, {worded} match a word")


async def floor() -> None:
    settings = load_settings()
    embedding = Embedding(settings.knowledge.embedder or settings.recall.embedder, settings=settings.knowledge)
    questions = [question for asked in MEMORIES.values() for question in asked]
    cosines = await embedding.embed(questions, is_query=True) @ (await embedding.embed(list(MEMORIES))).T
    related = np.array([[question in asked for asked in MEMORIES.values()] for question in questions])
    print(f"Floor, related pairs that pass of {related.sum()}, others that pass of {(~related).sum()}")
    for level in np.arange(0.15, 0.8, 0.05):
        print(f"{level:.2f} {(cosines[related] >= level).sum():4} {(cosines[~related] >= level).sum():4}")


async def speed() -> None:
    """The chunks are this manual's words in random order. To save minutes, their vectors are random too."""
    random, embedding = np.random.default_rng(0), Embedding(DEFAULT_EMBEDDER)
    manual = " ".join(page.read_text(encoding="utf-8") for page in Path(__file__).parents[1].glob("docs/*.md"))
    words = np.array([word for word in manual.split() if word.isalpha()])
    paragraphs = [" ".join(random.choice(words, 60)) + "." for _ in range(CHUNKS)]
    files = {f"{at}.txt": "\n\n".join(paragraphs[at::100]) for at in range(100)}
    await embedding.embedder()
    started = time.process_time()
    await embedding.embed(paragraphs[:128])
    print(f"Embedding: {128 / (time.process_time() - started):.0f} chunks a processor second")

    async with knowledge_base(embedding, files) as (db, kb), AsyncExitStack() as stack:
        async with db.write() as session:
            ids = list(await session.scalars(select(Chunk.id)))
            vectors = normalised(random.normal(size=(len(ids), 384)).astype(np.float32))
            change = update(Chunk).filter_by(id=bindparam("row")).values(embedder=embedding.key, vector=bindparam("v"))
            rows = [{"row": each, "v": vector.tobytes()} for each, vector in zip(ids, vectors, strict=True)]
            await (await session.connection()).execute(change, rows)
        queries = [" ".join(random.choice(words, 8)) for _ in range(31)]
        async with AsyncExitStack() as filling:
            await KnowledgeBase(db, embedding, filling).embed()
        await time_searches(f"{len(ids):,} chunks in Chroma", kb, queries)
        await time_searches("In memory, as a second process", KnowledgeBase(db, embedding, stack), queries)


async def time_searches(name: str, kb: KnowledgeBase, queries: list[str]) -> None:
    times = []
    for query in queries:
        started = time.perf_counter(), time.process_time()
        await kb.search(query)
        times.append((time.perf_counter() - started[0], time.process_time() - started[1]))
    for clock, (first, *rest) in zip(("elapsed", "processor"), zip(*times, strict=True), strict=True):
        print(f"{name}, {clock}: first {first:.1f} s, then a median of {statistics.median(rest) * 1000:.0f} ms")


if __name__ == "__main__":
    measures = {"chinese": chinese, "floor": floor, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=measures)
    asyncio.run(measures[parser.parse_args().measure]())
