"""Private. Tables, queries and migrations. A query takes a `Connection`; `Database` runs it off the loop."""
