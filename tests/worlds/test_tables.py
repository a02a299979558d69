import psycopg
from django.db import connection
from django.utils import timezone

from worlds.db.tables import analyze_grown


def known_rows(cursor):
    cursor.execute("SELECT reltuples FROM pg_class WHERE relname = 'growing'")
    return cursor.fetchone()[0]


def test_a_table_that_was_analyzed_before_its_rows_were_committed_is_analyzed_again(database):
    started = timezone.now()
    with psycopg.connect(**connection.get_connection_params()) as writer, connection.cursor() as cursor:
        cursor.execute("CREATE TABLE growing (number int) WITH (autovacuum_enabled = off)")
        try:
            writer.execute("INSERT INTO growing SELECT generate_series(1, 10000)")
            cursor.execute("ANALYZE growing")
            writer.commit()

            analyze_grown()
            before = known_rows(cursor)
            analyze_grown(started)

            assert (before, known_rows(cursor)) == (0, 10_000)
        finally:
            writer.rollback()
            cursor.execute("DROP TABLE growing")
