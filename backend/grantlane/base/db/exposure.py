"""Supabase serves each new table to anyone on the web who has the project's public key, unless told not to."""

from collections.abc import Sequence

from sqlalchemy import Connection, text

_WEB_ROLES = ["anon", "authenticated"]
_OPEN = text("""
    SELECT DISTINCT format('REVOKE ALL ON %s FROM %I', c.oid::regclass, r.rolname)
    FROM unnest(CAST(:tables AS text[])) AS name JOIN pg_class c ON c.oid = to_regclass(name),
        aclexplode(c.relacl) AS acl JOIN pg_roles r ON r.oid = acl.grantee
    WHERE r.rolname = ANY(:roles) AND r.oid <> c.relowner
""")


def close_tables(connection: Connection, tables: Sequence[str]) -> None:
    for revoke in connection.scalars(_OPEN, {"tables": tables, "roles": _WEB_ROLES}).all():
        connection.exec_driver_sql(revoke)
