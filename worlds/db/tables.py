"""Care of the tables that autovacuum gives too late."""

from datetime import datetime

from django.db import connection

_GROWN = """
    SELECT oid::regclass::text FROM pg_class
    WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace AND pg_has_role(relowner, 'USAGE')
    AND (
        pg_relation_size(oid) / current_setting('block_size')::int > 4 * relpages + 8
        OR %s::timestamptz
            < greatest(pg_stat_get_last_analyze_time(oid), pg_stat_get_last_autoanalyze_time(oid))
    )
"""


def analyze_grown(written_since: datetime | None = None) -> None:
    """New statistics also renew every process's prepared plans, which were made for a far smaller table.

    After a long transaction, give its start. A table that was analyzed meanwhile has its new size on record,
    but none of its new rows.
    """
    with connection.cursor() as cursor:
        cursor.execute(_GROWN, [written_since])
        for (table,) in cursor.fetchall():
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {table}")
