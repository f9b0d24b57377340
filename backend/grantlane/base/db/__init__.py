"""Tables, the connection pool, migrations and the embedded server."""
