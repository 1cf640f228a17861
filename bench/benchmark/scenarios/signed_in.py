"""Reads that the cache answers, with a bearer token and access rules."""
from contextlib import ExitStack
from dataclasses import replace

from ..api import TREES, Endpoint, Request
from ..deployments import NESSIE, Catalog
from ..errors import require
from ..issuer import AUDIENCE, Issuer, running_issuer
from ..lab import REF_CACHE_ON, Lab
from ..measuring import Entrant
from .reads import CONNECTIONS, ref_reads, table_reads

RULES = "nessie.server.authorization.rules"


def settings_for(issuer: Issuer) -> dict[str, str]:
    """The same for both products."""
    return {
        "nessie.server.authentication.enabled": "true",
        # The lab asks for this path to see that a server has started.
        "nessie.server.authentication.anonymous-paths": Catalog.ready_path,
        "quarkus.oidc.auth-server-url": issuer.url,
        "quarkus.oidc.client-id": AUDIENCE,
        "quarkus.oidc.token.audience": AUDIENCE,
        "nessie.server.authorization.enabled": "true",
        f"{RULES}.everybody": "op == 'VIEW_REFERENCE' && ref == 'main'",
        f"{RULES}.loader": "role == 'loader'",
        f"{RULES}.readers": "'readers' in roles && op in ['VIEW_REFERENCE', 'READ_ENTITY_VALUE']",
    }


def signed_in(endpoint: Endpoint, token: str) -> Endpoint:
    return replace(endpoint, headers={"Authorization": f"Bearer {token}"})


def signed_in_reads(lab: Lab) -> None:
    """A ref and a table, with one reader's token, and sign-in and rules on in both products."""
    with ExitStack() as stack:
        issuer = stack.enter_context(running_issuer())
        settings = settings_for(issuer)
        servers: list[Catalog] = [stack.enter_context(lab.own_refcache(settings=settings))]
        if not lab.options.alone:
            servers.append(lab.new_nessie(NESSIE, REF_CACHE_ON | settings))
            stack.callback(servers[-1].resize, 0)
        for server in servers:
            server.api.headers = signed_in(server.api, issuer.token("loader", [])).headers
            # A server that let anyone in would be measured doing less.
            branch = Request("GET", f"{TREES}/{lab.tables(server).branch}")
            with server.awake():
                refusals = [
                    replace(server.api, headers={}).send(branch).status,
                    signed_in(server.api, issuer.token("stranger", [])).send(branch).status,
                ]
            require(refusals == [401, 403], f"{server.name} refuses with {refusals}.")
        token = issuer.token("reader", ["readers"])
        for work, reads in (("Read a ref", ref_reads), ("Read a table", table_reads)):
            entrants = [
                Entrant(server, reads(signed_in(server.api, token), lab.tables(server)))
                for server in servers
            ]
            figures = lab.compare(f"{work}, signed in", entrants, CONNECTIONS)
            lab.target_against_nessie(figures, "at least", 3)
