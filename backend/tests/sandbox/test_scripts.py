import asyncio
import json
from datetime import UTC, date, datetime
from decimal import Decimal

import polars as pl
import pytest

from datamind.errors import UnreadableData


async def test_a_script_gets_the_table_and_the_usual_names(run):
    execution = await run("print(df['price'].sum(), pd.__name__, np.__name__, plt.__name__, __name__)")
    assert execution.stdout == "16.0 pandas numpy matplotlib.pyplot __main__\n"
    assert (execution.ok, execution.stderr, execution.output_files) == (True, "", ())


@pytest.mark.parametrize(("columns", "shown"), [(["price", "price"], "['price'] 4"), ([], "[] 4")])
async def test_only_the_columns_asked_for_are_loaded(run, columns, shown):
    assert (await run("print(list(df), len(df))", columns=columns)).stdout.strip() == shown


async def test_an_unknown_column_or_table_is_named(run, tmp_path):
    assert "no column 'cost'" in (await run("1", columns=["cost"])).stderr
    with pytest.raises(UnreadableData, match=r"gone\.parquet"):
        await run("1", table=tmp_path / "gone.parquet")


async def test_columns_have_the_types_that_pandas_code_expects(run, tmp_path):
    columns = {
        "day": (pl.Series([date(2024, 1, 31), None]), "datetime64[ns]"),
        "never": (pl.Series([date(9999, 12, 31), None]), "datetime64[ms]"),
        "moment": (pl.Series([datetime(2024, 1, 1, tzinfo=UTC)] * 2), "datetime64[ns, UTC]"),
        "small": (pl.Series([200, 100], dtype=pl.UInt8), "int64"),
        "gaps": (pl.Series([1, None]), "float64"),
        "money": (pl.Series([Decimal("19.99"), Decimal("0.10")]), "float64"),
        "kind": (pl.Series(["a", None], dtype=pl.Categorical), "object"),
        "a.b 名前": (pl.Series(["x", None]), "object"),
        "flag": (pl.Series([True, False]), "bool"),
    }
    pl.DataFrame({name: values for name, (values, _) in columns.items()}).write_parquet(tmp_path / "t.parquet")
    code = """
        import json
        print(json.dumps(df.dtypes.astype(str).to_dict()))
        print(df['money'][0] == 19.99, df['never'][0].year, df['kind'].tolist(), (df['small'] * 2)[0])
    """
    types, values = (await run(code, table=tmp_path / "t.parquet")).stdout.splitlines()
    assert json.loads(types) == {name: expected for name, (_, expected) in columns.items()}
    assert values == "True 9999 ['a', nan] 400"


async def test_a_traceback_holds_only_the_scripts_frames(run):
    execution = await run("def total(name):\n    return df[name].sum()\nprint('before')\ntotal('cost')")
    assert (execution.exit_code, execution.stdout) == (1, "before\n")
    assert execution.stderr.splitlines() == [
        "Traceback (most recent call last):",
        '  File "script.py", line 4, in <module>',
        "    total('cost')",
        '  File "script.py", line 2, in total',
        "    return df[name].sum()",
        "KeyError: 'cost'",
    ]


async def test_a_syntax_error_shows_its_line(run):
    stderr = (await run("x = 1\nprint(x")).stderr
    assert stderr.startswith('  File "script.py", line 2\n    print(x\n')
    assert stderr.splitlines()[-1].startswith("SyntaxError")


@pytest.mark.parametrize(
    ("code", "stdout"),
    [
        ("df['price'].max()", "8.0\n"),
        ("1\nx = 2", ""),
        ("print('once')", "once\n"),
        ("\ufeffx = 'é'\r\nx\r\n", "é\n"),
        ("", ""),
        ("import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.detach())\nprint(2, end='')", "2"),
        ("r = plt.hist(df['price'])\nplt.show()\nplt.gcf().show()\nplt.close()\nr", ""),
        ("r = df.hist()\nplt.close()\nr", ""),
        ("import os\nn = os.write(1, b'a\\xff\\0')", "a\ufffd\ufffd"),
        ("import threading, time\nthreading.Thread(target=lambda: (time.sleep(0.1), print('late'))).start()", "late\n"),
        ("from concurrent.futures import ThreadPoolExecutor as P\npool = P()\npool.submit(abs, -1).result()", "1\n"),
    ],
)
async def test_a_script_prints_as_a_notebook_cell_does(run, code, stdout):
    execution = await run(code)
    assert (execution.stdout, execution.stderr) == (stdout, "")


@pytest.mark.parametrize(
    ("code", "exit_code", "last_line"),
    [
        ("exit()", 0, ""),
        ("raise SystemExit(3)", 3, ""),
        ("raise SystemExit(256)", 1, ""),
        ("raise SystemExit('no rows')", 1, "no rows"),
        ("input()", 1, "EOFError"),
        ("import ctypes\nctypes.string_at(0)", 139, "Stopped: the script ended on a signal (Segmentation fault"),
    ],
)
async def test_every_way_of_ending_comes_back_as_data(run, code, exit_code, last_line):
    execution = await run(code)
    assert execution.exit_code == exit_code
    assert execution.stderr.strip().rpartition("\n")[2].startswith(last_line)


async def test_wide_tables_print_whole(run):
    stdout = (await run("pd.DataFrame({f'column_{n}': [n] for n in range(60)})")).stdout
    assert stdout.splitlines()[0].split() == [f"column_{n}" for n in range(60)]


async def test_only_warnings_about_the_data_are_shown(run):
    code = "import warnings\nwarnings.simplefilter('always')\ndf.fillna(method='ffill')\nx = np.log(np.zeros(1))"
    assert (await run(code)).stderr == "RuntimeWarning: divide by zero encountered in log\n"


async def test_random_results_repeat(run):
    code = "import random\nrandom.random(), np.random.rand(), np.random.default_rng().random(), hash('a')"
    first, second = await run(code), await run(code)
    assert first.ok
    assert first.stdout == second.stdout


async def test_scripts_share_nothing_even_at_the_same_time(run):
    code = """
        import os, time
        print(os.listdir(), hasattr(pd, 'mark'))
        pd.mark = open('mine', 'w').write('{0}')
        time.sleep(0.05)
        print(open('mine').read())
    """
    executions = await asyncio.gather(*(run(code.format(n)) for n in range(5)))
    assert [execution.stdout for execution in executions] == [f"['output'] False\n{n}\n" for n in range(5)]


async def test_the_analysis_libraries_work_when_confined(run):
    execution = await run("""
        import seaborn as sns, statsmodels.formula.api as smf, tempfile
        from sklearn.cluster import KMeans
        from sklearn.ensemble import RandomForestRegressor
        RandomForestRegressor(3, n_jobs=-1).fit(df[['price']], df['price'])
        KMeans(2).fit(df[['price']])
        sns.histplot(df['price'])
        plt.savefig('output/chart.png')
        df.to_parquet('output/table.parquet')
        tempfile.TemporaryFile().write(b'scratch')
        print(pd.Timestamp('2024-07-01', tz='UTC').tz_convert('Asia/Tokyo').hour)
        round(smf.ols('price ~ region', df).fit().params['Intercept'], 2)
    """)
    assert (execution.stdout, execution.stderr) == ("9\n2.75\n", "")
    assert {"chart.png", "table.parquet"} <= set(execution.output_files)


async def test_a_figure_left_open_is_kept_with_its_labels(run, tmp_path):
    drawing = "df['price'].plot.bar(title='Prices', xlabel='Row', ylabel='Price')\nplt.show()"
    assert (await run(f"{drawing}\n1 / 0")).output_files == ()
    execution = await run(drawing)
    assert (execution.output_files, execution.stderr) == (("chart.json", "chart.png"), "")
    assert json.loads((tmp_path / "kept/chart.json").read_text())["title"] == "Prices"


async def test_the_methods_work_when_confined(run):
    execution = await run("from datamind import methods\nmethods.show(methods.summary(df, 'price'))")
    assert (execution.ok, execution.stderr) == (True, "")
    assert "chart.png" in execution.output_files
