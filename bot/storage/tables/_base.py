from sqlalchemy import BigInteger, Boolean, Column, Integer, MetaData, false

# Named constraints can be altered by a later migration, also on SQLite.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)

# SQLite's INTEGER holds 64 bits, and as a lone primary key needs no separate index.
Id = BigInteger().with_variant(Integer, "sqlite")


def flag_column(name: str) -> Column[bool]:
    return Column(name, Boolean, nullable=False, server_default=false())


def id_column(name: str, *, key: bool = False) -> Column[int]:
    return Column(name, Id, primary_key=key, nullable=False, autoincrement=False)
