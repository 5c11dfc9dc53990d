"""Rows for any table, made from the metadata, so that a new table is covered with no edit here."""

import datetime

from sqlalchemy import JSON, BigInteger, Boolean, Double, Integer, LargeBinary, Text, Time, select

from bot.storage.tables import metadata

LARGEST_ID = 2**63 - 1
ODD_TEXTS = (
    "",
    "007",
    "1e3",
    "null",
    " padded \t\r\n",
    "'); DROP TABLE games; --",
    '%s %(a)s :name ? $1 \\ "',
    "İıßé e\u0301 👩‍👩‍👧 漢字 \u202eשלום \uffff",
)


def _value(column, number):
    if column.foreign_keys:
        return _value(next(iter(column.foreign_keys)).column, number)
    text = ODD_TEXTS[number]
    values = {
        BigInteger: LARGEST_ID - number,
        Integer: 2**31 - 1 - number,
        Boolean: number % 2 == 0,
        Double: 1_767_225_600.123456 + number / 7,
        Text: text,
        Time: datetime.time(23, number),
        LargeBinary: bytes(range(256)) * number,
        JSON: [LARGEST_ID, {text: None}, 0.1],
    }
    return values[type(column.type)]


def sample_rows(table):
    """The second row leaves out all that it may."""
    return [
        {
            column.name: None if column.nullable and number == 1 else _value(column, number)
            for column in table.c
        }
        for number in range(len(ODD_TEXTS))
    ]


def fill(connection):
    for table in metadata.sorted_tables:
        connection.execute(table.insert(), sample_rows(table))


def in_order(rows):
    return sorted(map(dict, rows), key=repr)


def contents(connection):
    return {
        name: in_order(connection.execute(select(table)).mappings())
        for name, table in metadata.tables.items()
    }
