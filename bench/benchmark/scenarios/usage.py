"""What usage counting costs."""
import statistics
from contextlib import ExitStack

from ..api import Request
from ..deployments import Refcache
from ..errors import require
from ..lab import Lab
from ..measuring import Entrant
from ..redis import await_redis, redis_server, settings_for_redis
from .reads import CONNECTIONS, table_reads

OFF = "Refcache, counting off"


def usage_cost(lab: Lab) -> None:
    """Cached reads of 1,000 tables with counting off, on, and on with Redis."""
    with ExitStack() as stack:
        redis = settings_for_redis(stack.enter_context(redis_server()))
        off = stack.enter_context(lab.own_refcache(OFF, {"refcache.usage.enabled": "false"}))
        counting = stack.enter_context(lab.own_refcache("Refcache, counting"))
        with_redis = stack.enter_context(lab.own_refcache("Refcache, counting with Redis", redis))
        await_redis(with_redis)
        servers = (off, counting, with_redis)
        entrants = [Entrant(each, table_reads(each.api, lab.tables(each))) for each in servers]
        figures = lab.compare("Read a table", entrants, CONNECTIONS)
        for server in (counting, with_redis):
            _require_counted(lab, server)
            # Round by round, because the machine drifts by more than the difference sought.
            rounds = zip(figures[server.name].samples, figures[OFF].samples)
            cost = 100 * (1 - statistics.median(on / without for on, without in rounds))
            lab.target(f"{server.name}: cached reads lost", cost, "at most", 5, "%")


def _require_counted(lab: Lab, server: Refcache) -> None:
    usage = server.api.send(Request("GET", f"/api/usage/refs/{lab.tables(server).branch}")).json()
    answered = server.metric("refcache_requests_total", 'route="content",status="2xx"')
    require(
        usage["reads"] >= answered > 0,
        f"{server.name} answered {answered:.0f} reads, but counted {usage['reads']}.",
    )
