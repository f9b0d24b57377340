"""What any server needs, and knows nothing of a game: errors, the database, and JSON as bytes."""
