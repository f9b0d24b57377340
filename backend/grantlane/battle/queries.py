from grantlane.db.query import Query

READ_BUDGET = Query("SELECT spawns, chains, at FROM battle_budgets WHERE account_id = $1")

SET_BUDGET = Query(
    """
    INSERT INTO battle_budgets (account_id, spawns, chains, at) VALUES ($1, $2, $3, $4)
    ON CONFLICT (account_id) DO UPDATE SET spawns = excluded.spawns, chains = excluded.chains, at = excluded.at
    """,
    writes="battle_budgets",
)

# Writes a row only for the first win of a generation.
FIRST_WIN = Query(
    """
    INSERT INTO first_wins AS won (account_id, realm, encounter, generation) VALUES ($1, $2, $3, $4)
    ON CONFLICT (account_id, realm, encounter)
    DO UPDATE SET generation = excluded.generation WHERE won.generation < excluded.generation
    """,
    writes="first_wins",
)
