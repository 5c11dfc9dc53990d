"""Alembic's scripts, and what several of them share. They name tables in SQL, as those were at the time."""
