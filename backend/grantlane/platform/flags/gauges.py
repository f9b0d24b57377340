"""The flags that call for an operator, for Prometheus."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from grantlane.platform.call import Call
from grantlane.platform.flags import queries

REWOUND = "server_rewound"


@dataclass(frozen=True)
class Alarms(Collector):
    rewound_accounts: int

    def collect(self) -> Iterator[GaugeMetricFamily]:
        about = "Accounts whose client, in the last 24 hours, had seen more than the database has"
        yield GaugeMetricFamily("grantlane_rewound_accounts", about, self.rewound_accounts)


async def alarms(call: Call) -> Alarms:
    return Alarms(await call.db.value(queries.ACCOUNTS_OF_KIND, call.now - timedelta(hours=24), REWOUND))
