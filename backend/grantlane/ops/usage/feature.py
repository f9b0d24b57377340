from grantlane.core.feature import Feature
from grantlane.ops.usage import routes
from grantlane.platform.flags import routes as flags
from grantlane.platform.jobs import routes as jobs

FEATURE = Feature(
    name="Monitoring",
    routes=[*flags.DOORS, *jobs.DOORS, *routes.DOORS],
    flags={
        "write_budget": "A write is refused because the account's [write "
        "budget](limits.md#one-accounts-share) is spent.",
        "cpu_budget": "A request is refused because the account's requests have taken too much CPU.",
        "job_failed": "[A job](jobs.md#a-pass) had to pass over the account.",
        "task_failed": "[A task](jobs.md#tasks) of the account has failed three times or more.",
    },
)
