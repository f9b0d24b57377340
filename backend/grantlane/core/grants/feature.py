from grantlane.core.feature import Feature
from grantlane.core.grants import revoking, routes
from grantlane.core.inventory import routes as inventory

FEATURE = Feature(
    name="Grants and items",
    routes=[*routes.DOORS, *inventory.DOORS, *revoking.DOORS],
    flags={
        "item_missing": "A save has lost a live item: see [Corrections](protocol.md#corrections).",
        "item_dead": "A save has an item that is dead: see [Corrections](protocol.md#corrections).",
        "item_duplicated": "A save has an item twice: see [Corrections](protocol.md#corrections).",
        "item_forged": "A save has an item that the server never minted: see "
        "[Corrections](protocol.md#corrections).",
        "corrections_spent": "An item needs a fourth correction, which the server does not send.",
        "claim_ignored": "A [claim](protocol.md#claims) names a dead or unknown uid.",
        "items_adopted": "A save brings its own items under "
        "[`adopt_until`](protocol.md#switching-to-server).",
        "uid_unusable": "A save holds a uid that is [not of an allowed form](limits.md#limits-on-input).",
        "too_many_items": "A save holds more new uids than [the server looks at](limits.md#limits-on-input).",
        "rule_failed": "Code in `rules.py` or `feature.py` raises or returns something unusable, even "
        "if the request succeeds.",
    },
)
