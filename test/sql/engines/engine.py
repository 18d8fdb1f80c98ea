"""Serves one SQL engine: a line of JSON for each request on stdin, and one for each answer on stdout.

Tables are filled through each engine's own typed interface, so no cell passes through the SQL that is under test.
Every session is in a time zone other than UTC.
"""

import json
import logging
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from datetime import datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path

EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)


def instant(milliseconds):
    return EPOCH + timedelta(microseconds=round(milliseconds * 1000))


# For each kind of column: what makes its value from a cell's JSON, and its type in DuckDB, PostgreSQL, SQLite and Spark.
KINDS = {
    "double": (float, "DOUBLE", "float8", "REAL", "double"),
    "float": (float, "FLOAT", "real", "REAL", "float"),
    "integer": (int, "BIGINT", "bigint", "INTEGER", "bigint"),
    "decimal": (Decimal, "DECIMAL(38, 20)", "numeric(38, 20)", "NUMERIC", "decimal(38, 20)"),
    "boolean": (bool, "BOOLEAN", "boolean", "BOOLEAN", "boolean"),
    "text": (str, "VARCHAR", "text", "TEXT", "string"),
    "caseless": (str, "VARCHAR COLLATE NOCASE", "text COLLATE caseless", "TEXT COLLATE NOCASE", "string collate UTF8_LCASE"),
    "date": (lambda cell: instant(cell).date(), "DATE", "date", "TEXT", "date"),
    "timestamp": (lambda cell: instant(cell).replace(tzinfo=None), "TIMESTAMP", "timestamp", "TEXT", "timestamp_ntz"),
    "zoned": (lambda cell: instant(cell).astimezone(timezone(timedelta(hours=-7))), "TIMESTAMPTZ", "timestamptz", "TEXT", "timestamp"),
}


def quoted(name, mark='"'):
    return mark + name.replace(mark, 2 * mark) + mark


class Database:
    """An engine behind Python's database interface. `types` is its position in KINDS."""

    def __init__(self, connection, types, adapt=lambda value: value):
        self.connection, self.types, self.adapt = connection, types, adapt

    def create(self, table, columns, rows):
        self.query(f"DROP TABLE IF EXISTS {quoted(table)}")
        self.query(f"CREATE TABLE {quoted(table)} ({', '.join(f'{quoted(name)} {KINDS[kind][self.types]}' for name, kind in columns)})")
        self.insert(quoted(table), [[self.adapt(value) for value in row] for row in rows])

    def insert(self, table, rows):
        self.connection.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)

    def query(self, sql):
        cursor = self.connection.execute(sql)
        return ([column[0] for column in cursor.description], cursor.fetchall()) if cursor.description else ([], [])


class Postgresql(Database):
    def insert(self, table, rows):
        with self.connection.cursor().copy(f"COPY {table} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)


class Spark:
    def __init__(self, session):
        self.session = session

    def create(self, table, columns, rows):
        from pyspark.sql.types import DataType

        schema = DataType.fromDDL(", ".join(f"c{j} {KINDS[kind][4]}" for j, (_, kind) in enumerate(columns)))
        frame = self.session.createDataFrame(rows, schema).toDF(*(name for name, _ in columns)).localCheckpoint()
        self.session.conf.set("spark.sql.variable.substitute", False)
        frame.createOrReplaceTempView(quoted(table, "`"))
        self.session.conf.unset("spark.sql.variable.substitute")

    def query(self, sql):
        frame = self.session.sql(sql)
        return frame.columns, frame.collect()


@contextmanager
def duckdb(_folder):
    import duckdb

    connection = duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 1})
    connection.execute("SET TimeZone = 'Asia/Kolkata'")
    # Its client would turn NaN into NULL.
    yield Database(connection, 1, lambda value: "NaN" if value != value else value)


@contextmanager
def sqlite(_folder):
    import sqlite3

    yield Database(sqlite3.connect(":memory:"), 3, lambda value: value if isinstance(value, (int, float, type(None))) else str(value))


@contextmanager
def postgresql(folder, program):
    import psycopg

    # It would warn that it has no name for the time zone.
    logging.getLogger("psycopg").setLevel(logging.ERROR)

    prefix = Path(program).parent.parent
    user = "nobody" if os.geteuid() == 0 else None
    if user:
        # The server refuses to run as root, and no other user may be able to reach root's files.
        prefix = shutil.copytree(prefix, folder / "programs", symlinks=True)
        shutil.chown(folder, user)

    def run(name, *arguments):
        subprocess.run([prefix / "bin" / name, "-D", "data", *arguments], user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

    run("initdb", "--username=tester", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
    run("pg_ctl", "start", "-l", "log", "-o", f"-c listen_addresses= -k {folder} -c fsync=off -c timezone=IST-5:30")
    try:
        connection = psycopg.connect(host=str(folder), user="tester", dbname="postgres", autocommit=True, client_encoding="UTF8")
        connection.execute("CREATE COLLATION caseless (provider = icu, locale = 'und-u-ks-level2', deterministic = false)")
        yield Postgresql(connection, 2)
    finally:
        run("pg_ctl", "stop", "-m", "immediate")


@contextmanager
def spark(folder):
    os.environ.update(JAVA_HOME=f"{sys.prefix}/lib/jvm", SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    from pyspark.sql import SparkSession

    # It would print each error that a test expects.
    logging.disable(logging.ERROR)

    settings = {
        "spark.driver.host": "127.0.0.1",
        # The JVM's second compiler would take more time than it saves.
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "OFF",
        "spark.sql.session.timeZone": "Asia/Kolkata",
        "spark.sql.warehouse.dir": str(folder),
    }
    session = SparkSession.builder.master("local[1]").config(map=settings).getOrCreate()
    try:
        yield Spark(session)
    finally:
        session.stop()


def answer(engine, request):
    if "sql" in request:
        names, rows = engine.query(request["sql"])
        return {"names": names, "rows": [[str(cell) if cell != cell else cell for cell in row] for row in rows]}
    makers = [KINDS[kind][0] for _, kind in request["columns"]]
    rows = [[None if cell is None else make(cell) for make, cell in zip(makers, row)] for row in request["rows"]]
    engine.create(request["table"], request["columns"], rows)
    return {}


def main(dialect, *arguments):
    start = {"duckdb": duckdb, "sqlite": sqlite, "postgresql": postgresql, "spark": spark}[dialect]
    with tempfile.TemporaryDirectory(prefix="coppice-") as folder, start(Path(folder), *arguments) as engine:
        for line in sys.stdin.buffer:
            try:
                result = answer(engine, json.loads(line))
            except Exception as error:
                result = {"error": f"{type(error).__name__}: {error}"[:2000]}
            print(json.dumps(result, default=str), flush=True)


main(*sys.argv[1:])
