-- Every name carries the schema, because a pooler in transaction mode keeps no search path.

create table ${schema}.repository (
  singleton boolean primary key default true check (singleton),
  id uuid not null default gen_random_uuid(),
  default_branch text not null,
  created_at timestamptz not null default now(),
  -- Peers authenticate with this when no tokens are configured.
  peer_secret text not null default replace(gen_random_uuid()::text || gen_random_uuid()::text, '-', ''),
  -- Stamped on every object written. A cleanup raises it, and spares objects that carry the new one.
  epoch bigint not null default 1,
  -- A node that sees this change empties its caches. Random, so that a restore cannot repeat it.
  cache_generation uuid not null default gen_random_uuid()
);

create table ${schema}.repository_config (
  type text primary key,
  document text not null
);

create sequence ${schema}.ref_versions;

create table ${schema}.refs (
  name text collate "C" primary key,
  type text not null check (type in ('BRANCH', 'TAG')),
  tip bytea not null,
  version bigint not null default nextval('${schema}.ref_versions'),
  created_at timestamptz not null default now()
) with (fillfactor = 70);

create index refs_by_type on ${schema}.refs (type, name);

-- Index nodes are mostly hashes: compressing them or moving them out of line would only cost time.
create table ${schema}.objs (
  id bytea primary key,
  epoch bigint not null,
  written_at timestamptz not null default now(),
  data bytea not null
) with (toast_tuple_target = 8160);

-- Settles writes whose reply was lost, keeps a paged listing on one snapshot, and restores refs.
create table ${schema}.ref_log (
  version bigint not null,
  name text collate "C" not null,
  old_type text,
  old_tip bytea,
  old_version bigint,
  new_type text,
  new_tip bytea,
  -- Older commits that the change made reachable. On one row of the change.
  adopted bytea[],
  writer uuid not null,
  hold_number bigint not null,
  changed_at timestamptz not null default now(),
  primary key (version, name)
);

create index ref_log_by_name on ${schema}.ref_log (name, version);

create table ${schema}.receipts (
  ref_name text collate "C" not null,
  key text collate "C" not null,
  fingerprint bytea not null,
  result text not null,
  created_at timestamptz not null default now(),
  primary key (ref_name, key)
);

create index receipts_by_age on ${schema}.receipts (created_at);

create table ${schema}.members (
  id uuid primary key,
  node uuid not null,
  join_number bigint not null,
  role text not null,
  address text,
  term_millis bigint not null,
  counter bigint not null default 0,
  revoked boolean not null default false,
  fence bigint not null default 0,
  finished_below bigint not null default 0,
  reaches uuid[] not null default '{}',
  status text not null default ''
) with (fillfactor = 20);

-- The line of nodes that contend for a ref. Only fairness rests on it, so it need not be durable.
create unlogged table ${schema}.ref_turns (
  name text collate "C" not null,
  node uuid not null,
  queued_at timestamptz not null,
  expires_at timestamptz not null,
  primary key (name, node)
);

-- After a failover a pooled connection may lead to a standby, whose answers lag.
create function ${schema}.require_primary() returns boolean language plpgsql stable as $$
begin
  if current_setting('transaction_read_only')::boolean then
    raise exception 'the database is read-only' using errcode = 'read_only_sql_transaction';
  end if;
  return true;
end $$;

-- An acknowledgement must mean "on disk", whatever the server's default.
create function ${schema}.require_durable_commit() returns void language plpgsql as $$
begin
  if current_setting('synchronous_commit') = 'off' then
    perform set_config('synchronous_commit', 'on', true);
  end if;
end $$;

-- Orders ref changes (shared) against joins, removals and fences (exclusive). The lock ends with
-- the statement's own transaction, so no client can hold it across a round trip. The caller's next
-- statement takes a new snapshot, which is what makes its checks current.
create function ${schema}.lock_repository(exclusive boolean) returns void language plpgsql as $$
begin
  if current_setting('transaction_isolation') <> 'read committed' then
    raise exception 'Refcache needs the isolation level READ COMMITTED';
  end if;
  perform ${schema}.require_primary(), ${schema}.require_durable_commit();
  if exclusive then
    perform pg_advisory_xact_lock('${schema}.members'::regclass::oid::int, 0);
  else
    perform pg_advisory_xact_lock_shared('${schema}.members'::regclass::oid::int, 0);
  end if;
end $$;

-- Replaces the node's earlier stays, which it has ended. A join that arrives after its successor
-- does nothing. Like all that a node calls with a short reply timeout, it gives up on a lock before
-- its caller does: the server would otherwise keep one waiting connection for every attempt.
create function ${schema}.join_members(
  new_id uuid, new_node uuid, new_number bigint, new_role text, new_address text, new_term bigint
) returns void language plpgsql set lock_timeout = '2500ms' as $$
begin
  perform ${schema}.lock_repository(true);
  delete from ${schema}.members where node = new_node and join_number < new_number;
  insert into ${schema}.members (id, node, join_number, role, address, term_millis)
  select new_id, new_node, new_number, new_role, new_address, new_term
  where not exists (select from ${schema}.members where node = new_node);
end $$;

create function ${schema}.remove_member(member uuid, watched_counter bigint)
returns void language plpgsql set lock_timeout = '2500ms' as $$
begin
  perform ${schema}.lock_repository(true);
  delete from ${schema}.members where id = member and counter = watched_counter;
end $$;

create function ${schema}.leave_members(leaving_node uuid) returns void language plpgsql as $$
begin
  perform ${schema}.lock_repository(true);
  delete from ${schema}.members where node = leaving_node;
end $$;

-- Every change with a version up to the result has finished, and every later one gets a higher one.
-- Null if a change takes long, because all later ones queue behind this request for the lock.
create function ${schema}.cut_versions() returns bigint language plpgsql set lock_timeout = '100ms' as $$
begin
  perform ${schema}.lock_repository(true);
  return (select last_value from ${schema}.ref_versions);
exception when lock_not_available then
  return null;
end $$;

-- Sorted, so that two writers of the same objects cannot deadlock.
create function ${schema}.put_objects(ids bytea[], contents bytea[]) returns void language plpgsql as $$
begin
  insert into ${schema}.objs as stored (id, epoch, data)
  select written.id, (select epoch from ${schema}.repository), written.data
  from unnest(ids, contents) as written (id, data)
  order by written.id
  on conflict (id) do update set epoch = excluded.epoch, written_at = now()
  where stored.epoch < excluded.epoch;
end $$;

create function ${schema}.change_refs(
  writer_id uuid, hold bigint, claimed_fence bigint, acknowledged uuid[],
  names text[], expected_versions bigint[], expected_tips bytea[], types text[], tips bytea[],
  object_ids bytea[], object_contents bytea[], adopted_commits bytea[],
  receipt_refs text[], receipt_keys text[], receipt_fingerprints bytea[], receipt_results text[],
  out outcome text, out new_version bigint, out missing_commit bytea, out others_waiting boolean
) language plpgsql set plan_cache_mode = force_generic_plan as $$
declare
  writer_row ${schema}.members;
  old ${schema}.refs;
  olds ${schema}.refs[];
  line uuid[];
begin
  -- A name is locked rather than its row, because the row may not exist yet.
  perform ${schema}.lock_repository(cardinality(names) > 1);
  perform pg_advisory_xact_lock('${schema}.refs'::regclass::oid::int, hashtext(names[1]));

  select * into writer_row from ${schema}.members where id = writer_id;
  if not found then
    outcome := 'WRITER_GONE';
    return;
  elsif writer_row.fence > claimed_fence then
    outcome := 'FENCED';
    return;
  elsif exists (select from ${schema}.members where role = 'CACHING' and id <> all (acknowledged)) then
    outcome := 'UNACKNOWLEDGED';
    return;
  end if;

  outcome := 'OVERTAKEN';
  line := array(
    select node from ${schema}.ref_turns
    where name = names[1] and expires_at > now() and node in (select node from ${schema}.members)
    order by queued_at, node);
  if line[1] <> writer_row.node and cardinality(names) = 1 then
    return;
  end if;
  for i in 1..cardinality(names) loop
    select * into old from ${schema}.refs where name = names[i];
    -- The tip too: a restore or an edit by hand can repeat a version.
    if (old.version, old.tip) is distinct from (expected_versions[i], expected_tips[i]) then
      return;
    end if;
    olds[i] := old;
  end loop;

  foreach missing_commit in array adopted_commits loop
    if not exists (select from ${schema}.objs where id = missing_commit) then
      outcome := 'COMMIT_MISSING';
      return;
    end if;
  end loop;

  perform ${schema}.put_objects(object_ids, object_contents);
  new_version := nextval('${schema}.ref_versions');
  for i in 1..cardinality(names) loop
    old := olds[i];
    if tips[i] is null then
      delete from ${schema}.refs where name = names[i];
    elsif old.tip is null then
      insert into ${schema}.refs (name, type, tip, version) values (names[i], types[i], tips[i], new_version);
    else
      update ${schema}.refs set type = types[i], tip = tips[i], version = new_version where name = names[i];
    end if;
    insert into ${schema}.ref_log
      (version, name, old_type, old_tip, old_version, new_type, new_tip, adopted, writer, hold_number)
    values (
      new_version, names[i], old.type, old.tip, old.version, types[i], tips[i],
      case when i = 1 and cardinality(adopted_commits) > 0 then adopted_commits end, writer_id, hold);
  end loop;
  if cardinality(receipt_keys) > 0 then
    insert into ${schema}.receipts (ref_name, key, fingerprint, result)
    select * from unnest(receipt_refs, receipt_keys, receipt_fingerprints, receipt_results)
    on conflict do nothing;
  end if;
  if cardinality(line) > 0 then
    delete from ${schema}.ref_turns where name = names[1] and node = writer_row.node;
  end if;
  others_waiting := writer_row.node <> any (line);
  outcome := 'APPLIED';
end $$;

-- Makes a write whose reply was lost unable to land, then gives its version if it already has.
create function ${schema}.settle_change(
  writer_id uuid, hold bigint, new_fence bigint, first_name text, after_version bigint
) returns bigint language plpgsql set lock_timeout = '2500ms' as $$
begin
  perform ${schema}.lock_repository(true);
  update ${schema}.members set fence = greatest(fence, new_fence) where id = writer_id;
  return (
    select version from ${schema}.ref_log
    where name = first_name and version > after_version and writer = writer_id and hold_number = hold);
end $$;

-- Joins the line for a ref, or stays in it, and tells whether the node is first.
create function ${schema}.take_turn(ref_name text, waiting_node uuid, patience_millis bigint)
returns boolean language plpgsql as $$
declare
  patience interval := patience_millis * interval '1 millisecond';
begin
  if not exists (
    select from ${schema}.ref_turns
    where name = ref_name and node = waiting_node and expires_at > now() + patience * 0.9
  ) then
    insert into ${schema}.ref_turns as turn values (ref_name, waiting_node, now(), now() + patience)
    on conflict (name, node) do update set
      expires_at = excluded.expires_at,
      queued_at = case when turn.expires_at > now() then turn.queued_at else now() end;
  end if;
  return waiting_node = (
    select node from ${schema}.ref_turns
    where name = ref_name and expires_at > now()
      and (node = waiting_node or node in (select node from ${schema}.members))
    order by queued_at, node limit 1);
end $$;

-- Durable, because a counter that a crash set back would let a running lease be removed.
create function ${schema}.renew_member(
  member uuid, confirmed_counter bigint, new_counter bigint, new_finished_below bigint,
  new_address text, new_reaches uuid[], new_status text
) returns void language plpgsql as $$
begin
  perform ${schema}.require_durable_commit();
  update ${schema}.members
  set counter = new_counter, finished_below = new_finished_below, address = new_address,
    reaches = new_reaches, status = new_status
  where id = member and not revoked and counter >= confirmed_counter and counter < new_counter;
end $$;

create function ${schema}.replace_config(config_type text, new_document text, out previous text)
language plpgsql as $$
begin
  perform ${schema}.lock_repository(true);
  select document into previous from ${schema}.repository_config where type = config_type;
  insert into ${schema}.repository_config values (config_type, new_document)
  on conflict (type) do update set document = excluded.document;
end $$;
