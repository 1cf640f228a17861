-- For the status page. Nothing in the protocol reads these tables.

-- The serving processes, until they leave. One that has no row in members is lost. Triggers keep
-- this table, so that it covers nodes of every release.
create table ${schema}.node_heartbeats (
  node uuid primary key,
  address text,
  first_seen timestamptz not null default now(),
  last_seen timestamptz not null default now(),
  lost_at timestamptz,
  reason text
) with (fillfactor = 20);

-- Each busy node's latest samples as JSON, so that the charts keep them when the node is gone.
create unlogged table ${schema}.node_activity (
  node uuid primary key,
  saved_at timestamptz not null default now(),
  history text not null
);

create function ${schema}.note_heartbeat() returns trigger language plpgsql as $$
declare
  started timestamptz;
begin
  insert into ${schema}.node_heartbeats (node, address) values (new.node, new.address)
  on conflict (node) do update
  set address = excluded.address, last_seen = now(), lost_at = null, reason = null
  returning first_seen into started;
  -- A restart gives a node a new id. Two that ran at the same time only claimed the same address.
  delete from ${schema}.node_heartbeats
  where lost_at is not null and address = new.address and last_seen < started;
  return null;
end $$;

create trigger note_heartbeat after insert or update of counter on ${schema}.members
for each row when (new.role <> 'TOOL') execute function ${schema}.note_heartbeat();

-- A node that joins anew or leaves undoes this in the same transaction.
create function ${schema}.note_removal() returns trigger language plpgsql as $$
begin
  update ${schema}.node_heartbeats set lost_at = now() where node = old.node;
  return null;
end $$;

create trigger note_removal after delete on ${schema}.members
for each row execute function ${schema}.note_removal();

create or replace function ${schema}.leave_members(leaving_node uuid) returns void language plpgsql as $$
begin
  perform ${schema}.lock_repository(true);
  delete from ${schema}.members where node = leaving_node;
  delete from ${schema}.node_heartbeats where node = leaving_node;
end $$;
