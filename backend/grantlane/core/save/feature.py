from grantlane.core.facade import routes as parts
from grantlane.core.feature import Feature
from grantlane.core.save import aside, ops_routes, routes, shape

FEATURE = Feature(
    name="Saves",
    routes=[door for each in (routes, aside, ops_routes, parts, shape) for door in each.DOORS],
    flags={
        "save_near_limit": "A save is past 80% of `save_bytes`.",
        "grow_only_not_a_number": "A `grow_only` value that was not a number has changed.",
        "save_doubted": "The game's `judge_save` hook gives a verdict, but does not refuse the save.",
        "server_rewound": "A client has seen a version or a grant that [the database "
        "lacks](protocol.md#a-rewound-database).",
        "save_damaged": "A stored save or a copy in history [failed its checksum](protocol.md#damage). "
        "The note says what was lost.",
        "watermark_behind": "The save's [parts](../research/base-and-overlay.md) were out of date, and were"
        " rebuilt.",
        "part_damaged": "One of the save's parts did not match it, and they were rebuilt.",
    },
)
