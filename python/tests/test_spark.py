"""Real local Spark, with several partitions and worker processes."""

from datetime import date, datetime
from decimal import Decimal

import pytest
from pyspark.sql import functions

import unriddle
import unriddle.spark


def frame(spark, rows, schema, partitions=3):
    return spark.createDataFrame(spark.sparkContext.parallelize(rows, partitions), schema)


def test_the_only_witness_is_in_the_last_partition(spark, monkeypatch):
    text = functions.when(functions.col("id") < 199_999, "03/04/2021").otherwise("04/25/2021")
    rows = spark.range(200_000, numPartitions=4).withColumn("paid", text)
    with pytest.raises(unriddle.Undecided, match='order="mdy"'):
        unriddle.spark.convert(rows.where("id < 2000"))

    collected, collect = [], type(rows).collect

    def spy(self):
        collected.append(collect(self))
        return collected[-1]

    with monkeypatch.context() as patch:
        patch.setattr(type(rows), "collect", spy)
        result = unriddle.spark.convert(rows, columns=["paid"])
    [states] = collected
    assert len(states) == 4
    assert max(len(row.state) for row in states) < 200_000 / 4
    counts = dict(result.groupBy("paid").count().collect())
    assert counts == {date(2021, 3, 4): 199_999, date(2021, 4, 25): 1}


def test_the_answer_does_not_depend_on_the_partitions_or_the_order(spark):
    # `sorted` would be likely by its order alone. `mar` is a month too, if it is seen first.
    weekdays = ["lun", "mar", "mié", "jue", "vie", "sáb", "dom"]
    days = [(1, 1), (2, 3), (5, 4), (3, 6), (9, 7), (4, 9), (11, 10), (6, 12)]
    rows = [
        (f"{d:02}.{m:02}.2020", f"{d}/{m}/2021", weekdays[date(2021, m, d).weekday()])
        for d, m in days
    ]
    assert unriddle.infer([row[0] for row in rows]).verdict == "likely"
    layouts = [(rows, 1), (rows, 3), (rows[1:] + rows[:1], 2), (rows[::-1], 10)]
    schema = "sorted string, day string, dia string"
    reports = [unriddle.spark.infer(frame(spark, own, schema, n)) for own, n in layouts]
    assert len({repr(report) for report in reports}) == 1
    assert "sorted, but" not in repr(reports[0])


def test_the_same_cell_is_shown_however_the_rows_lie(spark):
    rows = [(f"03/04/2021 {hour}:00",) for hour in range(24)]
    layouts = [(rows, 1), (rows[::-1], 1), (rows, 4)]
    reports = [unriddle.spark.infer(frame(spark, own, "at string", n)) for own, n in layouts]
    assert len({report["at"].witnesses for report in reports}) == 1


def test_neighbours_on_the_executors(spark):
    rows = [("03/02/21", 1921, "March"), ("11/07/21", 2021, "November"), (None, None, None)]
    result = unriddle.spark.convert(frame(spark, rows, "born string, year int, month string"))
    assert [row.born for row in result.collect()] == [date(1921, 3, 2), date(2021, 11, 7), None]


def test_types_names_and_other_columns(spark):
    row = ("25/03/1521", "14/03/2021 02:30", "25/03/2021 10:00Z", [1], {"k": "v"}, Decimal("1.5"))
    schema = "a string, b string, c string, d array<int>, e map<string,string>, f decimal(3,1)"
    names = ["a.b", "same", "same", "`d`", "e f", "_0"]
    rows = frame(spark, [row], schema).withMetadata("a", {"comment": "kept"}).toDF(*names)
    result = unriddle.spark.convert(rows, offsets={"same": "utc"}, unit={"a.b": "day"})
    assert result.columns == names
    assert result.schema[0].metadata == {"comment": "kept"}
    assert [kind for _, kind in result.dtypes[:3]] == ["date", "timestamp", "timestamp"]
    result = result.toDF(*"abcdef").selectExpr("string(a)", "unix_seconds(c)", "d", "e", "f")
    assert tuple(result.first()) == ("1521-03-25", 1616666400, *row[3:])


def test_a_time_without_an_offset_ignores_the_sessions_zone(spark):
    result = unriddle.spark.convert(frame(spark, [("14/03/2021 02:30",)], "at string"))
    assert result.dtypes == [("at", "timestamp_ntz")]
    assert result.first().at == datetime(2021, 3, 14, 2, 30)


def test_invalid_cells_are_refused_on_the_driver(spark):
    rows = frame(spark, [("25/03/2021",), ("26/03/2021",), ("25 Mrach 2021",)], "paid string")
    with pytest.raises(unriddle.InvalidDate, match='\n    "25 Mrach 2021"'):
        unriddle.spark.convert(rows)
    with pytest.warns(unriddle.DateWarning, match="1 invalid cell, now null"):
        result = unriddle.spark.convert(rows, invalid="null")
    assert [row.paid for row in result.collect()] == [date(2021, 3, 25), date(2021, 3, 26), None]


def test_nanoseconds_are_refused_on_the_driver_unless_they_are_zeros(spark):
    texts = [("2021-03-25 10:00:00.1234560",), ("2021-03-25 10:00:00.1234567",)]
    with pytest.raises(unriddle.InvalidDate, match='(?s)1234567.*unit="us"'):
        unriddle.spark.convert(frame(spark, texts, "at string", 2))
    result = unriddle.spark.convert(frame(spark, texts[:1], "at string", 1))
    assert result.first().at == datetime(2021, 3, 25, 10, 0, 0, 123_456)


def test_no_rows(spark):
    result = unriddle.spark.convert(spark.createDataFrame([], "paid string"), columns=["paid"])
    assert (result.dtypes, result.count()) == ([("paid", "date")], 0)


def test_a_leap_second_is_refused_at_the_call(spark):
    with pytest.raises(unriddle.InvalidDate, match="leap second"):
        unriddle.spark.convert(frame(spark, [("31/12/2016 23:59:60",)], "at string"))


def test_other_columns_do_not_pass_through_arrow(spark):
    # Arrow has no type for an interval of months.
    rows = spark.sql(
        "SELECT '25/03/2021' paid, '25/03/9021 10:00' far, date'2021-03-25' due,"
        " interval '14' month term"
    )
    result = unriddle.spark.convert(rows, columns=["paid", "far", "due"])
    assert result.selectExpr("string(paid + term)", "string(far)").first()[:] == (
        "2022-05-25",
        "9021-03-25 10:00:00",
    )
