from grantlane.base.errors import Error

TILE_UNAVAILABLE = Error(
    "tile_unavailable",
    409,
    "Some tiles cannot be had. `tiles` lists each as `{tile, why, retry_at}`, where `why` is "
    "`frozen`, `reserved`, `yours`, `not_yours` or `too_soon`. `retry_in` is the seconds to wait, or "
    "null if waiting will not help.",
)
