SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE FUNCTION public.add_usage(writer_id uuid, batch_number bigint, kinds text[], names bytea[], new_reads bigint[], new_commits bigint[], read_millis bigint[], commit_millis bigint[]) RETURNS void
    LANGUAGE plpgsql
    SET lock_timeout TO '2500ms'
    AS $$
begin
  perform "public".require_durable_commit();
  -- This also locks the row, which orders a repeat behind the attempt that was given up.
  insert into "public".usage_writers as known (id, batch) values (writer_id, batch_number)
  on conflict (id) do update set batch = excluded.batch, seen_at = now()
  where known.batch <= excluded.batch;
  if not found then
    return;
  end if;
  insert into "public".usage_counts as stored
    (kind, name, writer, reads, commits, last_read, last_commit, batch, batch_reads, batch_commits)
  select kind, name, writer_id, reads, commits,
    timestamptz 'epoch' + nullif(read_at, 0) * interval '1 millisecond',
    timestamptz 'epoch' + nullif(commit_at, 0) * interval '1 millisecond',
    batch_number, reads, commits
  from unnest(kinds, names, new_reads, new_commits, read_millis, commit_millis)
    as given (kind, name, reads, commits, read_at, commit_at)
  on conflict (kind, name, writer) do update set
    reads = stored.reads + excluded.reads
      - case when stored.batch = batch_number then least(stored.batch_reads, excluded.reads) else 0 end,
    commits = stored.commits + excluded.commits
      - case when stored.batch = batch_number then least(stored.batch_commits, excluded.commits) else 0 end,
    last_read = greatest(stored.last_read, excluded.last_read),
    last_commit = greatest(stored.last_commit, excluded.last_commit),
    batch = batch_number,
    batch_reads = greatest(excluded.reads, case when stored.batch = batch_number then stored.batch_reads end),
    batch_commits = greatest(excluded.commits, case when stored.batch = batch_number then stored.batch_commits end);
end $$;
CREATE FUNCTION public.begin_epoch(OUT new_epoch bigint, OUT last_version bigint) RETURNS record
    LANGUAGE plpgsql
    SET lock_timeout TO '2500ms'
    AS $$
begin
  perform "public".lock_repository(true);
  last_version := (select last_value from "public".ref_versions);
  update "public".repository set epoch = epoch + 1 returning epoch into new_epoch;
end $$;
CREATE FUNCTION public.change_refs(writer_id uuid, hold bigint, claimed_fence bigint, acknowledged uuid[], names text[], expected_versions bigint[], expected_tips bytea[], types text[], tips bytea[], object_ids bytea[], object_contents bytea[], adopted_commits bytea[], receipt_refs text[], receipt_keys text[], receipt_fingerprints bytea[], receipt_results text[], OUT outcome text, OUT new_version bigint, OUT missing_commit bytea, OUT others_waiting boolean) RETURNS record
    LANGUAGE plpgsql
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
declare
  writer_row "public".members;
  old "public".refs;
  olds "public".refs[];
  line uuid[];
begin
  -- A name is locked rather than its row, because the row may not exist yet.
  perform "public".lock_repository(cardinality(names) > 1);
  perform pg_advisory_xact_lock('"public".refs'::regclass::oid::int, hashtext(names[1]));
  select * into writer_row from "public".members where id = writer_id;
  if not found then
    outcome := 'WRITER_GONE';
    return;
  elsif writer_row.fence > claimed_fence then
    outcome := 'FENCED';
    return;
  elsif exists (select from "public".members where role = 'CACHING' and id <> all (acknowledged)) then
    outcome := 'UNACKNOWLEDGED';
    return;
  end if;
  outcome := 'OVERTAKEN';
  line := array(
    select node from "public".ref_turns
    where name = names[1] and expires_at > now() and node in (select node from "public".members)
    order by queued_at, node);
  if line[1] <> writer_row.node and cardinality(names) = 1 then
    return;
  end if;
  -- A ref can return to the expected state, as when it is created and deleted. The writer then
  -- looks again, and finds the receipt.
  if cardinality(receipt_keys) > 0 and exists (
    select from unnest(receipt_refs, receipt_keys) as new (ref_name, key)
    cross join lateral (
      select from "public".receipts where ref_name = new.ref_name and key = new.key limit 1) as found
  ) then
    return;
  end if;
  for i in 1..cardinality(names) loop
    select * into old from "public".refs where name = names[i];
    -- The tip too: a restore or an edit by hand can repeat a version.
    if (old.version, old.tip) is distinct from (expected_versions[i], expected_tips[i]) then
      return;
    end if;
    olds[i] := old;
  end loop;
  foreach missing_commit in array adopted_commits loop
    if not exists (select from "public".objs where id = missing_commit) then
      outcome := 'COMMIT_MISSING';
      return;
    end if;
  end loop;
  perform "public".put_objects(object_ids, object_contents);
  new_version := nextval('"public".ref_versions');
  for i in 1..cardinality(names) loop
    old := olds[i];
    if tips[i] is null then
      delete from "public".refs where name = names[i];
    elsif old.tip is null then
      insert into "public".refs (name, type, tip, version) values (names[i], types[i], tips[i], new_version);
    else
      update "public".refs set type = types[i], tip = tips[i], version = new_version where name = names[i];
    end if;
    insert into "public".ref_log
      (version, name, old_type, old_tip, old_version, new_type, new_tip, adopted, writer, hold_number)
    values (
      new_version, names[i], old.type, old.tip, old.version, types[i], tips[i],
      case when i = 1 and cardinality(adopted_commits) > 0 then adopted_commits end, writer_id, hold);
  end loop;
  if cardinality(receipt_keys) > 0 then
    insert into "public".receipts (ref_name, key, fingerprint, result)
    select * from unnest(receipt_refs, receipt_keys, receipt_fingerprints, receipt_results)
    on conflict do nothing;
  end if;
  if cardinality(line) > 0 then
    delete from "public".ref_turns where name = names[1] and node = writer_row.node;
  end if;
  others_waiting := writer_row.node <> any (line);
  outcome := 'APPLIED';
end $$;
CREATE FUNCTION public.claim_directory(wanted text, above text[], claimant uuid, table_name text, sharing text, reserved_for bytea) RETURNS uuid
    LANGUAGE plpgsql
    AS $$
begin
  -- No constraint can keep prefixes apart, so claims take turns.
  perform pg_advisory_xact_lock(hashtext('"public".table_directories'));
  claimant := coalesce(
    (select content_id from "public".table_directories
     where reservation = reserved_for and directory = wanted and claimed_at > now() - interval '7 days' limit 1),
    claimant);
  -- '0' follows '/'.
  if exists (
    select from "public".table_directories
    where (directory = any (above) or (directory >= wanted and directory < left(wanted, -1) || '0'))
      and content_id <> claimant
      and not (sharing = 'ANY' and (directory = wanted or not owned))
      and not (sharing = 'SAME_NAME' and directory = wanted and name = table_name))
  then
    return null;
  end if;
  insert into "public".table_directories (directory, content_id, name, owned, reservation)
  values (wanted, claimant, table_name, true, reserved_for)
  on conflict (directory, content_id) do update set owned = true;
  return claimant;
end $$;
CREATE FUNCTION public.cut_versions() RETURNS bigint
    LANGUAGE plpgsql
    SET lock_timeout TO '100ms'
    AS $$
begin
  perform "public".lock_repository(true);
  return (select last_value from "public".ref_versions);
exception when lock_not_available then
  return null;
end $$;
CREATE FUNCTION public.join_members(new_id uuid, new_node uuid, new_number bigint, new_role text, new_address text, new_term bigint) RETURNS void
    LANGUAGE plpgsql
    SET lock_timeout TO '2500ms'
    AS $$
begin
  perform "public".lock_repository(true);
  delete from "public".members where node = new_node and join_number < new_number;
  insert into "public".members (id, node, join_number, role, address, term_millis)
  select new_id, new_node, new_number, new_role, new_address, new_term
  where not exists (select from "public".members where node = new_node);
end $$;
CREATE FUNCTION public.leave_members(leaving_node uuid) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  perform "public".lock_repository(true);
  delete from "public".members where node = leaving_node;
  delete from "public".node_heartbeats where node = leaving_node;
end $$;
CREATE FUNCTION public.lock_repository(exclusive boolean) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  if current_setting('transaction_isolation') <> 'read committed' then
    raise exception 'Refcache needs the isolation level READ COMMITTED';
  end if;
  perform "public".require_primary(), "public".require_durable_commit();
  if exclusive then
    perform pg_advisory_xact_lock('"public".members'::regclass::oid::int, 0);
  else
    perform pg_advisory_xact_lock_shared('"public".members'::regclass::oid::int, 0);
  end if;
end $$;
CREATE FUNCTION public.note_heartbeat() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
declare
  started timestamptz;
begin
  insert into "public".node_heartbeats (node, address) values (new.node, new.address)
  on conflict (node) do update
  set address = excluded.address, last_seen = now(), lost_at = null, reason = null
  returning first_seen into started;
  -- A restart gives a node a new id. Two that ran at the same time only claimed the same address.
  delete from "public".node_heartbeats
  where lost_at is not null and address = new.address and last_seen < started;
  return null;
end $$;
CREATE FUNCTION public.note_removal() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  update "public".node_heartbeats set lost_at = now() where node = old.node;
  return null;
end $$;
CREATE FUNCTION public.put_objects(ids bytea[], contents bytea[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  insert into "public".objs as stored (id, epoch, data)
  select written.id, (select epoch from "public".repository), written.data
  from unnest(ids, contents) as written (id, data)
  order by written.id
  on conflict (id) do update set epoch = excluded.epoch, written_at = now()
  where stored.epoch < excluded.epoch;
end $$;
CREATE FUNCTION public.remove_member(member uuid, watched_counter bigint) RETURNS void
    LANGUAGE plpgsql
    SET lock_timeout TO '2500ms'
    AS $$
begin
  perform "public".lock_repository(true);
  delete from "public".members where id = member and counter = watched_counter;
end $$;
CREATE FUNCTION public.renew_member(member uuid, confirmed_counter bigint, new_counter bigint, new_finished_below bigint, new_address text, new_reaches uuid[], new_status text) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  perform "public".require_durable_commit();
  update "public".members
  set counter = new_counter, finished_below = new_finished_below, address = new_address,
    reaches = new_reaches, status = new_status
  where id = member and not revoked and counter >= confirmed_counter and counter < new_counter;
end $$;
CREATE FUNCTION public.replace_config(config_type text, new_document text, OUT previous text) RETURNS text
    LANGUAGE plpgsql
    AS $$
begin
  perform "public".lock_repository(true);
  select document into previous from "public".repository_config where type = config_type;
  insert into "public".repository_config values (config_type, new_document)
  on conflict (type) do update set document = excluded.document;
end $$;
CREATE FUNCTION public.require_durable_commit() RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  if current_setting('synchronous_commit') = 'off' then
    perform set_config('synchronous_commit', 'on', true);
  end if;
end $$;
CREATE FUNCTION public.require_primary() RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $$
begin
  if current_setting('transaction_read_only')::boolean then
    raise exception 'the database is read-only' using errcode = 'read_only_sql_transaction';
  end if;
  return true;
end $$;
CREATE FUNCTION public.settle_change(writer_id uuid, hold bigint, new_fence bigint, first_name text, after_version bigint) RETURNS bigint
    LANGUAGE plpgsql
    SET lock_timeout TO '2500ms'
    AS $$
begin
  perform "public".lock_repository(true);
  update "public".members set fence = greatest(fence, new_fence) where id = writer_id;
  -- The change may have been cancelled while it waited for a standby. A later write waits for both.
  if not found then
    update "public".repository set epoch = epoch;
  end if;
  return (
    select version from "public".ref_log
    where name = first_name and version > after_version and writer = writer_id and hold_number = hold);
end $$;
CREATE FUNCTION public.settle_import(import_source text) RETURNS void
    LANGUAGE sql
    AS $$
  with intents as (delete from "public".import_intents where source = import_source returning *),
  landed as (
    select intent.* from intents as intent left join "public".refs as ref using (name)
    where (ref.type, ref.tip) is not distinct from (intent.type, intent.tip) or exists (
      select from "public".ref_log as log
      where log.name = intent.name and log.version > intent.after_version
        and log.new_tip is not distinct from intent.tip)),
  deleted as (
    delete from "public".imported_refs
    where source = import_source and name in (select name from landed where tip is null))
  insert into "public".imported_refs
  select source, name, type, tip, false from landed where tip is not null
  on conflict (source, name) do update set type = excluded.type, tip = excluded.tip, compared = false;
$$;
CREATE FUNCTION public.stage_objects(own_epoch bigint, ids bytea[], contents bytea[]) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
begin
  perform "public".lock_repository(false);
  if own_epoch <> (select epoch from "public".repository) then
    return false;
  end if;
  perform "public".put_objects(ids, contents);
  return true;
end $$;
CREATE FUNCTION public.sweep_commits(own_epoch bigint, after_version bigint, ids bytea[], OUT last_version bigint, OUT pardoned bytea[]) RETURNS record
    LANGUAGE plpgsql
    SET lock_timeout TO '2500ms'
    AS $$
begin
  perform "public".lock_repository(true);
  if own_epoch <> (select epoch from "public".repository) then
    return;
  end if;
  last_version := (select last_value from "public".ref_versions);
  with changed as (
    update "public".objs set epoch = own_epoch
    where epoch = 0
      and id = any (array(select unnest(adopted) from "public".ref_log where version > after_version))
    returning id)
  select array(select id from changed) into pardoned;
  if cardinality(pardoned) = 0 then
    delete from "public".objs where id = any (ids) and epoch = 0;
    -- In this transaction, so that caches drop the commits even if the cleanup is killed.
    update "public".repository set cache_generation = gen_random_uuid();
  end if;
end $$;
CREATE FUNCTION public.sweep_objects(own_epoch bigint, ids bytea[]) RETURNS bytea[]
    LANGUAGE plpgsql
    AS $$
declare
  deleted bytea[];
begin
  perform "public".lock_repository(false);
  if own_epoch <> (select epoch from "public".repository) then
    return null;
  end if;
  with gone as (
    delete from "public".objs where id = any (array(
      select id from "public".objs where id = any (ids) and epoch < own_epoch for update skip locked))
    returning id)
  select array(select id from gone) into deleted;
  return deleted;
end $$;
CREATE FUNCTION public.take_turn(ref_name text, waiting_node uuid, patience_millis bigint) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
declare
  patience interval := patience_millis * interval '1 millisecond';
begin
  if not exists (
    select from "public".ref_turns
    where name = ref_name and node = waiting_node and expires_at > now() + patience * 0.9
  ) then
    insert into "public".ref_turns as turn values (ref_name, waiting_node, now(), now() + patience)
    on conflict (name, node) do update set
      expires_at = excluded.expires_at,
      queued_at = case when turn.expires_at > now() then turn.queued_at else now() end;
  end if;
  return waiting_node = (
    select node from "public".ref_turns
    where name = ref_name and expires_at > now()
      and (node = waiting_node or node in (select node from "public".members))
    order by queued_at, node limit 1);
end $$;
CREATE FUNCTION public.tidy_usage(silence interval, receipt_life interval, deleted_ref_life interval, table_life interval) RETURNS boolean
    LANGUAGE plpgsql
    SET jit TO 'off'
    AS $$
declare
  nobody constant uuid := '00000000-0000-0000-0000-000000000000';
  most constant int := 20000;
  folded bigint;
  forgotten bigint;
begin
  if not pg_try_advisory_xact_lock('"public".usage_counts'::regclass::oid::int, 0) then
    return false;
  end if;
  delete from "public".usage_writers where id in (
    select id from "public".usage_writers where seen_at < now() - receipt_life for update skip locked);
  -- A row of its writer's latest batch stays, because that batch may yet arrive again.
  with moved as (
    delete from "public".usage_counts where ctid = any (array(
      select shard.ctid from "public".usage_counts as shard
      left join "public".usage_writers as known on known.id = shard.writer
      where shard.writer <> nobody
        and (known.id is null or (known.seen_at < now() - silence and shard.batch < known.batch))
      limit most for update of shard skip locked))
    returning *
  ), added as (
    insert into "public".usage_counts as stored (kind, name, writer, reads, commits, last_read, last_commit)
    select kind, name, nobody, sum(reads), sum(commits), max(last_read), max(last_commit)
    from moved group by kind, name
    on conflict (kind, name, writer) do update set
      reads = stored.reads + excluded.reads,
      commits = stored.commits + excluded.commits,
      last_read = greatest(stored.last_read, excluded.last_read),
      last_commit = greatest(stored.last_commit, excluded.last_commit)
  )
  select count(*) into folded from moved;
  delete from "public".usage_counts where ctid = any (array(
    select ctid from "public".usage_counts where (kind, name) in (
      (select kind, name from "public".usage_counts as used
        where kind = 'REF'
          and not exists (select from "public".refs where name = encode(used.name, 'escape'))
          and not exists (
            select from "public".ref_log
            where name = encode(used.name, 'escape') and changed_at > now() - deleted_ref_life)
        limit most)
      union all
      (select kind, name from "public".usage_counts where kind = 'TABLE'
        group by kind, name having max(greatest(last_read, last_commit)) < now() - table_life
        limit most))
    for update skip locked));
  get diagnostics forgotten = row_count;
  return folded >= most or forgotten >= most;
end $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.usage_counts (
    kind text NOT NULL COLLATE pg_catalog."C",
    name bytea NOT NULL,
    writer uuid NOT NULL,
    reads bigint NOT NULL,
    commits bigint NOT NULL,
    last_read timestamp with time zone,
    last_commit timestamp with time zone,
    batch bigint DEFAULT 0 NOT NULL,
    batch_reads bigint DEFAULT 0 NOT NULL,
    batch_commits bigint DEFAULT 0 NOT NULL,
    CONSTRAINT usage_counts_kind_check CHECK ((kind = ANY (ARRAY['REF'::text, 'TABLE'::text])))
)
WITH (fillfactor='50');
CREATE FUNCTION public.usage_rows(kinds text[], names bytea[]) RETURNS SETOF public.usage_counts
    LANGUAGE sql STABLE
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
  select stored.* from unnest(kinds, names) as asked (kind, name), lateral (
    select * from "public".usage_counts where kind = asked.kind and name = asked.name offset 0
  ) as stored
$$;
CREATE TABLE public.import_intents (
    source text NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    type text,
    tip bytea,
    after_version bigint NOT NULL
);
CREATE TABLE public.imported_refs (
    source text NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    tip bytea NOT NULL,
    compared boolean NOT NULL
);
CREATE TABLE public.members (
    id uuid NOT NULL,
    node uuid NOT NULL,
    join_number bigint NOT NULL,
    role text NOT NULL,
    address text,
    term_millis bigint NOT NULL,
    counter bigint DEFAULT 0 NOT NULL,
    revoked boolean DEFAULT false NOT NULL,
    fence bigint DEFAULT 0 NOT NULL,
    finished_below bigint DEFAULT 0 NOT NULL,
    reaches uuid[] DEFAULT '{}'::uuid[] NOT NULL,
    status text DEFAULT ''::text NOT NULL
)
WITH (fillfactor='20');
CREATE UNLOGGED TABLE public.node_activity (
    node uuid NOT NULL,
    saved_at timestamp with time zone DEFAULT now() NOT NULL,
    history text NOT NULL
);
CREATE TABLE public.node_heartbeats (
    node uuid NOT NULL,
    address text,
    first_seen timestamp with time zone DEFAULT now() NOT NULL,
    last_seen timestamp with time zone DEFAULT now() NOT NULL,
    lost_at timestamp with time zone,
    reason text
)
WITH (fillfactor='20');
CREATE TABLE public.objs (
    id bytea NOT NULL,
    epoch bigint NOT NULL,
    written_at timestamp with time zone DEFAULT now() NOT NULL,
    data bytea NOT NULL
)
WITH (toast_tuple_target='8160');
CREATE TABLE public.receipts (
    ref_name text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    fingerprint bytea NOT NULL,
    result text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.ref_log (
    version bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    old_type text,
    old_tip bytea,
    old_version bigint,
    new_type text,
    new_tip bytea,
    adopted bytea[],
    writer uuid NOT NULL,
    hold_number bigint NOT NULL,
    changed_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE UNLOGGED TABLE public.ref_turns (
    name text NOT NULL COLLATE pg_catalog."C",
    node uuid NOT NULL,
    queued_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE SEQUENCE public.ref_versions
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
CREATE TABLE public.refcache_schema_history (
    installed_rank integer NOT NULL,
    version character varying(50),
    description character varying(200) NOT NULL,
    type character varying(20) NOT NULL,
    script character varying(1000) NOT NULL,
    checksum integer,
    installed_by character varying(100) NOT NULL,
    installed_on timestamp without time zone DEFAULT now() NOT NULL,
    execution_time integer NOT NULL,
    success boolean NOT NULL
);
CREATE TABLE public.refs (
    name text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    tip bytea NOT NULL,
    version bigint DEFAULT nextval('public.ref_versions'::regclass) NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT refs_type_check CHECK ((type = ANY (ARRAY['BRANCH'::text, 'TAG'::text])))
)
WITH (fillfactor='70');
CREATE TABLE public.repository (
    singleton boolean DEFAULT true NOT NULL,
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    default_branch text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    peer_secret text DEFAULT replace(((gen_random_uuid())::text || (gen_random_uuid())::text), '-'::text, ''::text) NOT NULL,
    epoch bigint DEFAULT 1 NOT NULL,
    cache_generation uuid DEFAULT gen_random_uuid() NOT NULL,
    CONSTRAINT repository_singleton_check CHECK (singleton)
);
CREATE TABLE public.repository_config (
    type text NOT NULL,
    document text NOT NULL
);
CREATE TABLE public.table_directories (
    directory text NOT NULL COLLATE pg_catalog."C",
    content_id uuid NOT NULL,
    name text NOT NULL,
    owned boolean NOT NULL,
    reservation bytea,
    claimed_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE public.usage_writers (
    id uuid NOT NULL,
    batch bigint NOT NULL,
    seen_at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (fillfactor='20');
INSERT INTO public.imported_refs VALUES ('2026-12-25T20:37:16.731830355Z', 'main', 'BRANCH', '\xc614e17b2aebcd431f2a2bfff3949d8ac365e88e687e6adf0a73c26e1fe81dad', true);
INSERT INTO public.imported_refs VALUES ('2026-12-25T20:37:16.731830355Z', 'v1', 'TAG', '\xc614e17b2aebcd431f2a2bfff3949d8ac365e88e687e6adf0a73c26e1fe81dad', true);
INSERT INTO public.node_activity VALUES ('74dc6d12-3be2-48bc-8ece-94e3601f3c6d', '2026-12-29 06:06:14.020564+00', '[{"millis":2049,"commits":0,"hits":{"results":0,"objects":0,"refs":0},"misses":{"results":0,"objects":0,"refs":0}},{"millis":1959,"commits":0,"hits":{"results":0,"objects":0,"refs":0},"misses":{"results":1,"objects":1,"refs":2}}]');
INSERT INTO public.objs VALUES ('\x1995c1a331b8159133cd131a09976b4d4ca161029d0f0b12a5ca5958ed0d42d7', 2, '2026-12-25 20:37:19.139381+00', '\x01020002000573616c657320960981c6f7eed596d7d955fa5cbce09996ef148ca0650233858cb017b5fe426202784675f7fe5f29e6c613fdc00af46db70507006f72646572732051345a6028dd32c76c6b12379181b22d54a8c2d185e520594cd1a2b75e3c5f6d010047336af9db8737ae9b0a95f36d1b8e');
INSERT INTO public.objs VALUES ('\x51345a6028dd32c76c6b12379181b22d54a8c2d185e520594cd1a2b75e3c5f6d', 2, '2026-12-25 20:37:19.139381+00', '\x0103a8017b2274797065223a22494345424552475f5441424c45222c226964223a2233373837646266392d366133332d343730302d386531622d366466333935306139626165222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f6f72646572732f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x960981c6f7eed596d7d955fa5cbce09996ef148ca0650233858cb017b5fe4262', 2, '2026-12-25 20:37:19.139381+00', '\x0103737b2274797065223a224e414d455350414345222c22656c656d656e7473223a5b2273616c6573225d2c226964223a2265363239356666652d663737352d343637382d623736642d663430616330666431336336222c2270726f70657274696573223a7b226f776e6572223a225a6fc3ab227d7d');
INSERT INTO public.objs VALUES ('\xc614e17b2aebcd431f2a2bfff3949d8ac365e88e687e6adf0a73c26e1fe81dad', 2, '2026-12-25 20:37:19.139381+00', '\x010100000001d79ac8d1b4ef9803facff6b20dcdfab158d79ac8d1b4ef9803201995c1a331b8159133cd131a09976b4d4ca161029d0f0b12a5ca5958ed0d42d702000573616c657320960981c6f7eed596d7d955fa5cbce09996ef148ca0650233858cb017b5fe426202784675f7fe5f29e6c613fdc00af46db70507006f72646572732051345a6028dd32c76c6b12379181b22d54a8c2d185e520594cd1a2b75e3c5f6d010047336af9db8737ae9b0a95f36d1b8e000e4d61646520696e204e6573736965010001facff6b20dcdfab15801facff6b20dcdfab15802036f6e650374776f0105746872656501036a6f6202016101620000000000000000b1f4591d14e2e4f903afbec11bdcea3e2aaee6ff11921531a55e26a62c617a52');
INSERT INTO public.objs VALUES ('\x518fbf609342584bdf92fc645fc7d584b3baad185c0f8cc1b40c0ff97fbde978', 2, '2026-12-25 20:37:20.109569+00', '\x0103ad017b2274797065223a2244454c54415f4c414b455f5441424c45222c22636865636b706f696e744c6f636174696f6e486973746f7279223a5b2273333a2f2f642f63225d2c226964223a2231663864366662362d323330342d343632642d396434642d313362336666663432623435222c226c617374436865636b706f696e74223a6e756c6c2c226d657461646174614c6f636174696f6e486973746f7279223a5b2273333a2f2f642f31225d7d');
INSERT INTO public.objs VALUES ('\x66549a072a73b71e58c0bbd25e6998077f4bd39010bac5fd61a3e94657a6b483', 2, '2026-12-25 20:37:20.109569+00', '\x01020005000564656c746120518fbf609342584bdf92fc645fc7d584b3baad185c0f8cc1b40c0ff97fbde978052d460423b66f8d1f452bf4ffb3134d9d000166206c11cbf97d31359a4ab67995698da331ccb82bf741bfe1bd5162fc5fea4195d8048d4421fa7ca3a1235b416670bd825092000573616c657320960981c6f7eed596d7d955fa5cbce09996ef148ca0650233858cb017b5fe426202784675f7fe5f29e6c613fdc00af46db7050400612e6220e0e06bab4a4d6b95c7f4b7f022a8218523871048652126bbf848beb3c2acdac5030644645b62f1065001d28e04a784b1bd06066f72646572732051345a6028dd32c76c6b12379181b22d54a8c2d185e520594cd1a2b75e3c5f6d010047336af9db8737ae9b0a95f36d1b8e');
INSERT INTO public.objs VALUES ('\x6c11cbf97d31359a4ab67995698da331ccb82bf741bfe1bd5162fc5fea4195d8', 2, '2026-12-25 20:37:20.109569+00', '\x0103617b2274797065223a22554446222c226469616c656374223a22737061726b222c226964223a2232336131613337632d666132312d343438642d393235302d383262643730363634313562222c2273716c54657874223a2273656c6563742031227d');
INSERT INTO public.objs VALUES ('\x9914c26f7b8d3212e4ea88fcf2f5ff69a8616a29330e887e121986e22c23324d', 2, '2026-12-25 20:37:20.109569+00', '\x010120c614e17b2aebcd431f2a2bfff3949d8ac365e88e687e6adf0a73c26e1fe81dad0020c614e17b2aebcd431f2a2bfff3949d8ac365e88e687e6adf0a73c26e1fe81dad02fec4f9d2b4ef980380d0f6b20db0f8a22bfec4f9d2b4ef98032066549a072a73b71e58c0bbd25e6998077f4bd39010bac5fd61a3e94657a6b48303000564656c746120518fbf609342584bdf92fc645fc7d584b3baad185c0f8cc1b40c0ff97fbde978052d460423b66f8d1f452bf4ffb3134d9d000166206c11cbf97d31359a4ab67995698da331ccb82bf741bfe1bd5162fc5fea4195d8048d4421fa7ca3a1235b416670bd825092000973616c657300612e6220e0e06bab4a4d6b95c7f4b7f022a8218523871048652126bbf848beb3c2acdac5030644645b62f1065001d28e04a784b1bd00154576657279206b696e64206f6620636f6e74656e7401000180d0f6b20db0f8a22b0180d0f6b20db0f8a22b010000007bd2efaadc6f261c');
INSERT INTO public.objs VALUES ('\xe0e06bab4a4d6b95c7f4b7f022a8218523871048652126bbf848beb3c2acdac5', 2, '2026-12-25 20:37:20.109569+00', '\x010384017b2274797065223a22494345424552475f56494557222c226964223a2235303036663136322d356236342d343430362d626462312d383461373034386564323031222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f762e6a736f6e222c22736368656d614964223a312c2276657273696f6e4964223a317d');
INSERT INTO public.objs VALUES ('\x02b80b63bfaf648389037ae2fda1582bd34e68911e58a7c84fd8bd92ef0fb056', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2231663934383230622d613633642d343934622d616539352d313130326663666337613033222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7433322f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x0f3270c9d0dc60217c8af2fee38525cad6330f87f00b1c8295583f233a4f8f3b', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2234366239396132342d393165632d343963332d393666362d643563656362353731333431222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7433312f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x1ac73bd8de5ca4016aa7904d8672e0f225b6133bca9de047d3bd8d5e247ee433', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2238376661353561622d653734322d346366632d626233332d303063656437333363326239222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7433342f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x1b570c358a2e1d88efec2f6525bf065fe5e8393869b061624f74e9d3c439b99c', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2238323934363932612d326131352d346261662d396334612d383839343539353531363536222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7436322f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x1fcda92a7f892fc4ba92bbccadbf7a3266702dc7521d55458ca84125293109f4', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2263633534663330382d653732382d343566652d383762392d383536636533383933663233222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7433302f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x22bee789d5a703a12b97ea85b8afb9841056b1a029dee60ff6c3fe70fdebd8fb', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2234383662383136632d366165322d343633662d386235312d653637303331323366326634222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7433362f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x25a057bc6c3820b4a2af97d8b052b3598b18505407308ca2e044829d4f5e5bdd', 2, '2026-12-25 20:37:20.222881+00', '\x01020017000973616c6573007432342099f26620d9c9b09c47a20ecec9ba02c25ce094180f5785b67d64725e0cbd329601354e20f3e772234077949cf108bf95b20801352034c5ebd6b70df6be0a562744ff4904fd3788a9b0b6c9ce048ad3a37b6bc1e40d014a44a5b1a0eb4f4e6a58b01bfee45b8608013620c9f1de5bf95ec6b94de6841dd87730b5c2f6da7442c18120caf9a45184eacd8d01ba44f0f8af64975ada8f71366655a9b108013720fe6cb658eaf73928dce630b79348717caa0503e34ccf59b76532efa4401d8ab10171475a5f47e744e4245c721f8d58f98208013820ff6087cf3d5cf1dedfe62124ec8fd4a4d93db9d453b37a687f21136e752bffe6017a4f73205d9eec3033e5fe1605e0ae86080139208aa048dba98b15108aa5f3cddccb6b14b9b14369046404ebf35005e872b38931016b4b927df48f6bcf1acc4b0a43aa779207023330201fcda92a7f892fc4ba92bbccadbf7a3266702dc7521d55458ca84125293109f401fe4528e708f354cc233f89e36c85b987080131200f3270c9d0dc60217c8af2fee38525cad6330f87f00b1c8295583f233a4f8f3b01c349ec91249ab946411357cbced5f6960801322002b80b63bfaf648389037ae2fda1582bd34e68911e58a7c84fd8bd92ef0fb056014b493da60b82941f037afcfc021195ae08013320bad178bc053285f9eee171acf156d347a163699a1b4231667b725d2cbc1ed618012b4906cafb53d96387a0b161c4e5ee95080134201ac73bd8de5ca4016aa7904d8672e0f225b6133bca9de047d3bd8d5e247ee43301fc4c42e7ab55fa87b9c233d7ce0033bb0801352031780b75a04a335436424629c40033b5468654f5a0484f04a7f4f4dfea460884015b48c6ce2ce89371c822d7747431cdb10801362022bee789d5a703a12b97ea85b8afb9841056b1a029dee60ff6c3fe70fdebd8fb013f46e26a6c816b48f4f2233170e6518b080137204fc85d83a8df354ae5d5886fbd574396be72216b233b45d2d080605a07cc685401784ebaacbce07206cb7695e3af08388b0801382049c2a5f7278b02ba0e8a222327f866c31e4ce32181426cef4277acb4be5da178019347499d303a9b261d1647af20b33a8d08013920e77f9a426ba37a61278d4ed31651e1733dd59ea3530aa8151285e5b98865c2e6017443de54fa9b645136b90147cd3c919707023430202afefcc892b655d9a8461315e2c423eb7727aa321bab42ad55e2d5ba5155bad4019c4c429086be7b89b7832e95032ba6910801312025b8f2254fadad480d3a2d1c9bff8bda7924044aeaff29ee7f9c0408d763a2ad01924b9bb788104ac4f9a05556560986aa080132205ffcaa32b6ad64c0034e442e8b5679809292c97a0c00993da9461f789d66d64001464d61e31b93a1cad55b1cdb405b48b308013320c044e5c4dcd91420508c7e29be8ef75f357b6c1b85142049479be88d21784fd601ce4cbae465e07f192616e40737116dbe0801342086c1467eeec79d011f9658600fc900d6775947373bf69f8cf5597bab014b85c901bb4ef4036b99eb7700b8ec3757c1fa8a080135209a40bb061977f9d7a40d29ac6e184b1ad91729c6dc062f5ee4833c817547270f01a8405664548ab17310a2d67a5ae5c7a2080136203b32fdd00da2c40da046cfdf553d16e6ca41e3eca875c9d6ed291e99f4acc36d01ac4683656764cb592e2baf50759d2091');
INSERT INTO public.objs VALUES ('\x25b8f2254fadad480d3a2d1c9bff8bda7924044aeaff29ee7f9c0408d763a2ad', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2263343461313038382d623739622d346239322d616138362d303935363536353561306639222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7434312f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x26889efde26c88d3678229789b0b4d279a7190255d15f441e1738af95a5d9ed9', 2, '2026-12-25 20:37:20.222881+00', '\x01020018000973616c657300743030207f900549bcd382fdc31e5658378def2147b887e098f882c9f7915d9264068ef201374d931921694078a20da1b4c419408b080131202f86e62ef35f8551a76ff421d452140cb239dc0b75069cea7504837b9e94f570013043c6efefcddcd47fed9ae83c6ef3ba08013220633333e3275a981b564828f80bb9a2a2165182baa48a0bb355df1489537a958301bf406cb8c52f6c96a5cfae010bf826b4080133206b83371d8d3da7d33631edec7b6d854a141fefd454f2b3df8ac6dbcc551e89440104433ff7399ae61095b14853a3e2c4bf08013420e082bec5430a9498c2dd603b9f94fde304775a4eb25194757de08a50ae4ec52f018d4c7429a7d7e6aaecf9927043ecbd9e080135205515e68f389abc6b447a85be5075435cedc10e861faeb72b7ae93d27220e33ac01c4490ce734ea9f81aecc87edf97622ac080136206071f67ea11124d01c5d7b7a16a29c90708e22c488080429f169bcc4d919d55401304d1ab1053ddde4fe46a74cf1d591a00801372053d0fbd8c0d3b4db075a489b3b11f53af6076661707b613aaba1694c2f9ba2b5013d49582c56624b18d14988ffa32763a608013820f9d0a7fd4ebb5b6eb2d8e50d1583858f6e8cc20d0c002527c5369105611c64150117405ee186cda0aa585a79fb829101a208013920c879d7598c73612484d61445011e4184d708d563bdf832fd0c7ba5e09ffe6a6f019542f6bb02da1a242cdb48e04a05e49e07023130206b40c21b1cb9db4783701716d0e034164d2e13d7ba5ea5ca6846aeb06c89b70501f646945f405cf01d90b47fc93bd4de900801312046d8f4391c0754552922cdd5a1d067400bcb43f6d98d25ffd3b2887589bb1f34015d41343cb5c8557b2a5809e6f3f80ba708013220f58298efa820b7eb1b3c8969fdd984792bf8b0f0bf2e14b4497212068247174c01474f50771322f1386a0dc9983a98659d08013320eb194565fcd9d095630ebaab11ed81484603409d38ada849b380bd1d1bdf142e016244f614b94d004b7d987ef195370cb108013420f281676872677f324e6ff361387bdcfe20deb76f79cc65b71ee22dc2cf1602a901554e37c226a06995462ff1bd5a59d9b70801352073b86ada57fae62c4a41750ef172b94086976e07ec6487840cb1b22b27adb41a01b74f85206f2e41ef8184064250289281080136205e2600a3e95965bdc4bd3ba6b223a402650496d7d55b0573698606baed9184cf01bc443c501fec6ba0da6bced66d15d68508013720e9d623b2f574002d4bd3b5daee9aa42aede0c9a600817528309799d1652dd5ef01404fd6d9a652afb332e4e1ede850ffb6080138207fb045f0b885de69dac2ec98c582bcba69f2408080a58c44f2c8959ec3468a6d01cc4c66a30166865aafdac7733e44e5b10801392097443759859b6de236e10e5ab518c865c9b1f950647c2cc8a1c57133037dbfc201524e2f5e44d6398e3d1de9ed89abb7a807023230207634861c714f22048e8820ee4307b6b241a7f5b752b8ab528ef05e5766748313016446c02b3dfc5789f794349ee21230b108013120432d4668493749ab77ed0944b61adc9e16d8f9526521793d0fe0e44d41965adf011b48d5c82a7691575c7f41c9dc36188f08013220cc7235e0c758f091d9b91339172495e79a40b9c7a7473cfc047f97f199772cc601804a4eedd6d07b117defcbf1fa7b09be08013320a95f192e576acf20287ea3762743648b4e5211a9f994519bb6e2a8d707a89bb001ef435b44e921600b2afbf1534588a382');
INSERT INTO public.objs VALUES ('\x2a90d707680f7ec28bf746bd0dd5b1cdcb2970a5fa9b3aed229b135cbe19dbc3', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2230636139383331322d656631652d346637382d383234642d306362396566363565613136222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7436352f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x2afefcc892b655d9a8461315e2c423eb7727aa321bab42ad55e2d5ba5155bad4', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2238393762626538362d393034322d346339632d393161362d326230333935326538336237222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7434302f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\xe18b45a32a5e22cec72cdaa0a5ff705dcd1a1262a59739ac4d2842588d0dbdc8', 2, '2026-12-25 20:37:20.222881+00', '\x01020103000973616c6573007430302026889efde26c88d3678229789b0b4d279a7190255d15f441e1738af95a5d9ed900070232342025a057bc6c3820b4a2af97d8b052b3598b18505407308ca2e044829d4f5e5bdd0007023437202c04a470e51db263ba72b232d40ce296012f3a0bb20f54f3626b4f097a0196d700');
INSERT INTO public.objs VALUES ('\xe350e27387ecb246a202206f6f04af71bbf779e1e79f8e39c8d38b9ec6357db7', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2266336263643531632d326131372d343032342d386536642d353165376366306637346664222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7435312f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x2c04a470e51db263ba72b232d40ce296012f3a0bb20f54f3626b4f097a0196d7', 2, '2026-12-25 20:37:20.222881+00', '\x01020017000973616c65730074343720c08726d9e6c8007b7c0876d3bfd561ca97232f35f62dec5c94c4954ef54fbc7e01ca4ab421c106f73c97e5153066fc2398080138205e25657706fb3ee4629a032d07732ca7209a804a337335735539477bc17c714a017347c8821916bcb49ce4acd5ea7c7d8008013920fbe63b7f0baa80277180da870804d188350ac2e4fd9e73201264babf4fe205e0016944dfb870edced1154ae06ff7745c8407023530203c2b6fb7d0cc84a2a888fcde0ea0bf5c6282fcdf481911123c615624b42d2723011b49554895a2ca360397378b3dfdcca908013120e350e27387ecb246a202206f6f04af71bbf779e1e79f8e39c8d38b9ec6357db7012440172a1cd5bcf3fd740fcfe7516d8e08013220480f13194a79c719a135fa7b9be9445f52b36efabb9f99a087dc9f8af4ab06ca014a4aab630f12b4f50f7dbb8cfd3cf58a080133203b0cc5c8a562af85874c30abe543ae1a3c3bdb516b5d2373fe7481c6d973015f0186414820086422e545cd45ba5417f1af080134207fe290b29a5a6f189b6e085b7860cca58deee20fc47b6da3bf13ec17b2ebff2601b942071e7bd3af2168109ef9ce3e1b9108013520573feb34667192b6914d4c662f63f8bdc1c3ae07c0cd1be6cb042d85240faceb012f49ee1312d6c61d8456e414c5fb1aa208013620d9f636696e9eb1559aaa82338194036fbb0133de61b925558dc82a49b685bb52016d42a4caaf061635899401209b8eda9308013720d36a7c0a865ef1e53bc9e7f81473f833e223dafeeb454c168bb9ac105268886801cf4434aa16ba7e79f458413ca35ef494080138204129d5975eed5a3ef01856833af1aba5a7b66a23141be527ed39c8d32f66c17d01424159274e72282f3d61cae57feaabba080139209cd6ff37507b40e00ac99c4d7f086a45bf914fe6b3140669e9fb819420001fa501604c740d35ead156b14271b4db211dbe07023630205e6b063494546b228b34cdcc50a9fd4973f7101df4e1d831a41d1021a2b5316a01a343430dd5d925254840911ceedcffb508013120331655cc1bf62aa9fa651f6144013a8d37e6a894010fc43f16532dc4d9dff88701d949791dbe83133ea5c537db6eb52db5080132201b570c358a2e1d88efec2f6525bf065fe5e8393869b061624f74e9d3c439b99c01af4b152a2a6994825616555994884a9c080133203dd4fb171e7b1b3918540df9d2660d7cedb323b87134760bb321f69a812885f7019e490fe57a0d5e97590d6d432d5eb9a508013420fa86d359607b59b6aa7c2d58536a05731f8af5fe1911269a638dea79e2857a4401b0470a0592593f778337bc051d4d5aa7080135202a90d707680f7ec28bf746bd0dd5b1cdcb2970a5fa9b3aed229b135cbe19dbc301784f1eef1283a90c16ea65efb90c4d8208013620dd6afee19161e5ddc1f98e1b25e951eaf6fb1b8540e37dde167dfe81a9e894b70128458306f22004320086f7aec0481a970801372065cbaa01b81e3ec01a0f3595eb17be8e81f251554c845ed049198a0eb54a9da7012541fe54a31f46a75d94da9f7d15b09d08013820a236d8abcab81cb3d886cdcb08bbbcf283699ff2996fcb866f5b11d2560d4b66014a4b79198e2efec28b69f3f6d157e39c0801392081a4afa13494a08a5a714cc67074981fd9caa5dbc4b551253f912295db86584f01cf42f0c11e7f0a5c6c4d3e108bafde9e');
INSERT INTO public.objs VALUES ('\x2f86e62ef35f8551a76ff421d452140cb239dc0b75069cea7504837b9e94f570', 2, '2026-12-25 20:37:20.222881+00', '\x0103a4017b2274797065223a22494345424552475f5441424c45222c226964223a2264346463636465662d656663362d343333302d626166332d366533636538396165643766222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f74312f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x31780b75a04a335436424629c40033b5468654f5a0484f04a7f4f4dfea460884', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2237313933653832632d636563362d343835622d623163642d333137343734643732326338222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7433352f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x331655cc1bf62aa9fa651f6144013a8d37e6a894010fc43f16532dc4d9dff887', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2233653133383362652d316437392d343964392d623532642d623536656462333763356135222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7436312f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x34c5ebd6b70df6be0a562744ff4904fd3788a9b0b6c9ce048ad3a37b6bc1e40d', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2234653466656261302d623161352d343434612d383635622d653466653162623035383661222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7432352f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x3b0cc5c8a562af85874c30abe543ae1a3c3bdb516b5d2373fe7481c6d973015f', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2265353232363430382d323034382d343138362d616666312d313735346261343563643435222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7435332f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x3b32fdd00da2c40da046cfdf553d16e6ca41e3eca875c9d6ed291e99f4acc36d', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2235396362363436372d363538332d343661632d393132302d396437353530616632623265222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7434362f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x3c2b6fb7d0cc84a2a888fcde0ea0bf5c6282fcdf481911123c615624b42d2723', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2233366361613239352d343835352d343931622d613963632d666433643862333739373033222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7435302f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x3dd4fb171e7b1b3918540df9d2660d7cedb323b87134760bb321f69a812885f7', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2239373565306437612d653530662d343939652d613562392d356532643433366430643539222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7436332f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x4129d5975eed5a3ef01856833af1aba5a7b66a23141be527ed39c8d32f66c17d', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2232663238373234652d323735392d343134322d626161622d656137666535636136313364222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7435382f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x432d4668493749ab77ed0944b61adc9e16d8f9526521793d0fe0e44d41965adf', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2235373931373632612d633864352d343831622d386631382d333664636339343137663563222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7432312f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x46d8f4391c0754552922cdd5a1d067400bcb43f6d98d25ffd3b2887589bb1f34', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2237623535633862352d336333342d343135642d613730622d663866336536303935383261222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7431312f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x480f13194a79c719a135fa7b9be9445f52b36efabb9f99a087dc9f8af4ab06ca', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2266356234313230662d363361622d346134612d386166352d336366643863626237643066222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7435322f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x49c2a5f7278b02ba0e8a222327f866c31e4ce32181426cef4277acb4be5da178', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2232363962336133302d396434392d343739332d386433612d623332306166343731363164222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7433382f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x4fc85d83a8df354ae5d5886fbd574396be72216b233b45d2d080605a07cc6854', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2230363732653062632d616362612d346537382d386233382d303861666533393537366362222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7433372f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x53d0fbd8c0d3b4db075a489b3b11f53af6076661707b613aaba1694c2f9ba2b5', 2, '2026-12-25 20:37:20.222881+00', '\x0103a4017b2274797065223a22494345424552475f5441424c45222c226964223a2231383462363235362d326335382d343933642d613636332d323761336666383834396431222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f74372f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x5515e68f389abc6b447a85be5075435cedc10e861faeb72b7ae93d27220e33ac', 2, '2026-12-25 20:37:20.222881+00', '\x0103a4017b2274797065223a22494345424552475f5441424c45222c226964223a2238313966656133342d653730632d343963342d616332322d373666396564383763636165222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f74352f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x573feb34667192b6914d4c662f63f8bdc1c3ae07c0cd1be6cb042d85240faceb', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2231646336643631322d313365652d343932662d613231612d666263353134653435363834222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7435352f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x5e25657706fb3ee4629a032d07732ca7209a804a337335735539477bc17c714a', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2262346263313631392d383263382d343737332d383037642d376365616435616365343963222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7434382f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x5e2600a3e95965bdc4bd3ba6b223a402650496d7d55b0573698606baed9184cf', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2261303662656331662d353033632d343462632d383564362d313536646436636536626461222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7431362f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x5e6b063494546b228b34cdcc50a9fd4973f7101df4e1d831a41d1021a2b5316a', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2232353235643964352d306434332d343361332d623566662d646365653163393134303438222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7436302f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x5ffcaa32b6ad64c0034e442e8b5679809292c97a0c00993da9461f789d66d640', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2263616131393331622d653336312d346434362d623334382d356234306462316335626435222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7434322f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x6071f67ea11124d01c5d7b7a16a29c90708e22c488080429f169bcc4d919d554', 2, '2026-12-25 20:37:20.222881+00', '\x0103a4017b2274797065223a22494345424552475f5441424c45222c226964223a2265346464336430352d623131612d346433302d613039312d643566313463613734366665222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f74362f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x633333e3275a981b564828f80bb9a2a2165182baa48a0bb355df1489537a9583', 2, '2026-12-25 20:37:20.222881+00', '\x0103a4017b2274797065223a22494345424552475f5441424c45222c226964223a2239363663326663352d623836632d343062662d623432362d663830623031616563666135222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f74322f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x65cbaa01b81e3ec01a0f3595eb17be8e81f251554c845ed049198a0eb54a9da7', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2261373436316661332d353466652d343132352d396462302d313537643966646139343564222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7436372f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x6b40c21b1cb9db4783701716d0e034164d2e13d7ba5ea5ca6846aeb06c89b705', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2231646630356334302d356639342d343666362d393064652d643433626339376662343930222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7431302f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x6b83371d8d3da7d33631edec7b6d854a141fefd454f2b3df8ac6dbcc551e8944', 2, '2026-12-25 20:37:20.222881+00', '\x0103a4017b2274797065223a22494345424552475f5441424c45222c226964223a2231306536396133392d663733662d343330342d626663342d653261333533343862313935222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f74332f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x6f216944a82892353f05780b0d55a3a65bcb7bd9611bd6417f0089856fec7211', 2, '2026-12-25 20:37:20.222881+00', '\x01020019000973616c657300743435209a40bb061977f9d7a40d29ac6e184b1ad91729c6dc062f5ee4833c817547270f01a8405664548ab17310a2d67a5ae5c7a2080136203b32fdd00da2c40da046cfdf553d16e6ca41e3eca875c9d6ed291e99f4acc36d01ac4683656764cb592e2baf50759d209108013720c08726d9e6c8007b7c0876d3bfd561ca97232f35f62dec5c94c4954ef54fbc7e01ca4ab421c106f73c97e5153066fc2398080138205e25657706fb3ee4629a032d07732ca7209a804a337335735539477bc17c714a017347c8821916bcb49ce4acd5ea7c7d8008013920fbe63b7f0baa80277180da870804d188350ac2e4fd9e73201264babf4fe205e0016944dfb870edced1154ae06ff7745c8407023530203c2b6fb7d0cc84a2a888fcde0ea0bf5c6282fcdf481911123c615624b42d2723011b49554895a2ca360397378b3dfdcca908013120e350e27387ecb246a202206f6f04af71bbf779e1e79f8e39c8d38b9ec6357db7012440172a1cd5bcf3fd740fcfe7516d8e08013220480f13194a79c719a135fa7b9be9445f52b36efabb9f99a087dc9f8af4ab06ca014a4aab630f12b4f50f7dbb8cfd3cf58a080133203b0cc5c8a562af85874c30abe543ae1a3c3bdb516b5d2373fe7481c6d973015f0186414820086422e545cd45ba5417f1af080134207fe290b29a5a6f189b6e085b7860cca58deee20fc47b6da3bf13ec17b2ebff2601b942071e7bd3af2168109ef9ce3e1b9108013520573feb34667192b6914d4c662f63f8bdc1c3ae07c0cd1be6cb042d85240faceb012f49ee1312d6c61d8456e414c5fb1aa208013620d9f636696e9eb1559aaa82338194036fbb0133de61b925558dc82a49b685bb52016d42a4caaf061635899401209b8eda9308013720d36a7c0a865ef1e53bc9e7f81473f833e223dafeeb454c168bb9ac105268886801cf4434aa16ba7e79f458413ca35ef494080138204129d5975eed5a3ef01856833af1aba5a7b66a23141be527ed39c8d32f66c17d01424159274e72282f3d61cae57feaabba080139209cd6ff37507b40e00ac99c4d7f086a45bf914fe6b3140669e9fb819420001fa501604c740d35ead156b14271b4db211dbe07023630205e6b063494546b228b34cdcc50a9fd4973f7101df4e1d831a41d1021a2b5316a01a343430dd5d925254840911ceedcffb508013120331655cc1bf62aa9fa651f6144013a8d37e6a894010fc43f16532dc4d9dff88701d949791dbe83133ea5c537db6eb52db5080132201b570c358a2e1d88efec2f6525bf065fe5e8393869b061624f74e9d3c439b99c01af4b152a2a6994825616555994884a9c080133203dd4fb171e7b1b3918540df9d2660d7cedb323b87134760bb321f69a812885f7019e490fe57a0d5e97590d6d432d5eb9a508013420fa86d359607b59b6aa7c2d58536a05731f8af5fe1911269a638dea79e2857a4401b0470a0592593f778337bc051d4d5aa7080135202a90d707680f7ec28bf746bd0dd5b1cdcb2970a5fa9b3aed229b135cbe19dbc301784f1eef1283a90c16ea65efb90c4d8208013620dd6afee19161e5ddc1f98e1b25e951eaf6fb1b8540e37dde167dfe81a9e894b70128458306f22004320086f7aec0481a970801372065cbaa01b81e3ec01a0f3595eb17be8e81f251554c845ed049198a0eb54a9da7012541fe54a31f46a75d94da9f7d15b09d08013820a236d8abcab81cb3d886cdcb08bbbcf283699ff2996fcb866f5b11d2560d4b66014a4b79198e2efec28b69f3f6d157e39c0801392081a4afa13494a08a5a714cc67074981fd9caa5dbc4b551253f912295db86584f01cf42f0c11e7f0a5c6c4d3e108bafde9e');
INSERT INTO public.objs VALUES ('\x73b86ada57fae62c4a41750ef172b94086976e07ec6487840cb1b22b27adb41a', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2265663431326536662d323038352d346662372d383139322d323835303432303638343831222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7431352f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x7634861c714f22048e8820ee4307b6b241a7f5b752b8ab528ef05e5766748313', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2238393537666333642d326263302d343636342d623133302d313265323965333439346637222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7432302f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x7f900549bcd382fdc31e5658378def2147b887e098f882c9f7915d9264068ef2', 2, '2026-12-25 20:37:20.222881+00', '\x0103a4017b2274797065223a22494345424552475f5441424c45222c226964223a2237383430363932312d313939332d346433372d386234302d313963346234613130646132222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f74302f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x7fb045f0b885de69dac2ec98c582bcba69f2408080a58c44f2c8959ec3468a6d', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2235613836363630312d613336362d346363632d623165352d343433653733633764616166222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7431382f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x7fe290b29a5a6f189b6e085b7860cca58deee20fc47b6da3bf13ec17b2ebff26', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2232316166643337622d316530372d343262392d393131622d336563656639396531303638222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7435342f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x81a4afa13494a08a5a714cc67074981fd9caa5dbc4b551253f912295db86584f', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2235633061376631652d633166302d343263662d396564652d616638623130336534643663222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7436392f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x86c1467eeec79d011f9658600fc900d6775947373bf69f8cf5597bab014b85c9', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2237376562393936622d303366342d346562622d386166612d633135373337656362383030222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7434342f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x89834595d02bf242b600dad5149e69b11a7d63d5481cb2af9e9f089749019456', 2, '2026-12-25 20:37:20.222881+00', '\x0101209914c26f7b8d3212e4ea88fcf2f5ff69a8616a29330e887e121986e22c23324d000003efa281d3b4ef9803facff6b20dcdfab158d79ac8d1b4ef980320c97c2e2f2c8a7490c8763ac3873bcfea6068c051f385aa67bd2a3492cd51686a0020e18b45a32a5e22cec72cdaa0a5ff705dcd1a1262a59739ac4d2842588d0dbdc80b4d616e79207461626c657301000180d0f6b20d98b3d8670180d0f6b20d98b3d867010000008f764a0b1c0b1fde');
INSERT INTO public.objs VALUES ('\x8aa048dba98b15108aa5f3cddccb6b14b9b14369046404ebf35005e872b38931', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2263663662386666342d376439322d346236622d393237372d616134333061346263633161222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7432392f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x97443759859b6de236e10e5ab518c865c9b1f950647c2cc8a1c57133037dbfc2', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2238653339643634342d356532662d346535322d613862372d616238396564653931643364222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7431392f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x99f26620d9c9b09c47a20ecec9ba02c25ce094180f5785b67d64725e0cbd3296', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2234303233373265372d663332302d346533352d623239352d626630386631396339343737222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7432342f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x9a40bb061977f9d7a40d29ac6e184b1ad91729c6dc062f5ee4833c817547270f', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2237336231386135342d363435362d343061382d613263372d653535613761643661323130222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7434352f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x9cd6ff37507b40e00ac99c4d7f086a45bf914fe6b3140669e9fb819420001fa5', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2235366431656133352d306437342d346336302d626531642d323164626234373134326231222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7435392f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\xa236d8abcab81cb3d886cdcb08bbbcf283699ff2996fcb866f5b11d2560d4b66', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2263326665326538652d313937392d346234612d396365332d353764316636663336393862222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7436382f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\xa95f192e576acf20287ea3762743648b4e5211a9f994519bb6e2a8d707a89bb0', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2230623630323165392d343435622d343365662d383261332d383834353533663166623261222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7432332f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\xbad178bc053285f9eee171acf156d347a163699a1b4231667b725d2cbc1ed618', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2236336439353366622d636130362d343932622d393565652d653563343631623161303837222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7433332f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\xc044e5c4dcd91420508c7e29be8ef75f357b6c1b85142049479be88d21784fd6', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2231393766653036352d653462612d346363652d626536642d313133373037653431363236222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7434332f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\xc08726d9e6c8007b7c0876d3bfd561ca97232f35f62dec5c94c4954ef54fbc7e', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2233636637303663312d323162342d346163612d393832332d666336363330313565353937222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7434372f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\xc879d7598c73612484d61445011e4184d708d563bdf832fd0c7ba5e09ffe6a6f', 2, '2026-12-25 20:37:20.222881+00', '\x0103a4017b2274797065223a22494345424552475f5441424c45222c226964223a2232343161646130322d626266362d343239352d396565342d303534616530343864623263222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f74392f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\xc97c2e2f2c8a7490c8763ac3873bcfea6068c051f385aa67bd2a3492cd51686a', 2, '2026-12-25 20:37:20.222881+00', '\x01020103000564656c746120ed0037df623763c28f25bf9e0b25040e44b56d39bcc91b17c1553a92cdd6b11800000973616c65730074323020f1fdba40e577d35085aa394d43669610088bd9944aa4bd1d6a19d9bea7d2bf090007023435206f216944a82892353f05780b0d55a3a65bcb7bd9611bd6417f0089856fec721100');
INSERT INTO public.objs VALUES ('\xc9f1de5bf95ec6b94de6841dd87730b5c2f6da7442c18120caf9a45184eacd8d', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2235613937363461662d663866302d343462612d623161392d353536363336373138666461222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7432362f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\xcc7235e0c758f091d9b91339172495e79a40b9c7a7473cfc047f97f199772cc6', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2231313762643064362d656434652d346138302d626530392d376266616631636265663764222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7432322f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\xd36a7c0a865ef1e53bc9e7f81473f833e223dafeeb454c168bb9ac1052688868', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2237393765626131362d616133342d343463662d393466342d356561333363343135386634222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7435372f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\xd9f636696e9eb1559aaa82338194036fbb0133de61b925558dc82a49b685bb52', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2233353136303661662d636161342d343236642d393364612d386539623230303139343839222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7435362f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\xdd6afee19161e5ddc1f98e1b25e951eaf6fb1b8540e37dde167dfe81a9e894b7', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2233323034323066322d303638332d343532382d393731612d343863306165663738363030222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7436362f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\xe082bec5430a9498c2dd603b9f94fde304775a4eb25194757de08a50ae4ec52f', 2, '2026-12-25 20:37:20.222881+00', '\x0103a4017b2274797065223a22494345424552475f5441424c45222c226964223a2261616536643761372d323937342d346338642d396562642d656334333730393266396563222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f74342f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\xe77f9a426ba37a61278d4ed31651e1733dd59ea3530aa8151285e5b98865c2e6', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2235313634396266612d353464652d343337342d393739312d336363643437303162393336222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7433392f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\xe9d623b2f574002d4bd3b5daee9aa42aede0c9a600817528309799d1652dd5ef', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2262336166353261362d643964362d346634302d623666662d353065386564653165343332222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7431372f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\xeb194565fcd9d095630ebaab11ed81484603409d38ada849b380bd1d1bdf142e', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2234623030346462392d313466362d343436322d623130632d333739356631376539383764222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7431332f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\xed0037df623763c28f25bf9e0b25040e44b56d39bcc91b17c1553a92cdd6b118', 2, '2026-12-25 20:37:20.222881+00', '\x01020019000564656c746120518fbf609342584bdf92fc645fc7d584b3baad185c0f8cc1b40c0ff97fbde978052d460423b66f8d1f452bf4ffb3134d9d000166206c11cbf97d31359a4ab67995698da331ccb82bf741bfe1bd5162fc5fea4195d8048d4421fa7ca3a1235b416670bd825092000573616c657320960981c6f7eed596d7d955fa5cbce09996ef148ca0650233858cb017b5fe426202784675f7fe5f29e6c613fdc00af46db7050400612e6220e0e06bab4a4d6b95c7f4b7f022a8218523871048652126bbf848beb3c2acdac5030644645b62f1065001d28e04a784b1bd06066f72646572732051345a6028dd32c76c6b12379181b22d54a8c2d185e520594cd1a2b75e3c5f6d010047336af9db8737ae9b0a95f36d1b8e0603743030207f900549bcd382fdc31e5658378def2147b887e098f882c9f7915d9264068ef201374d931921694078a20da1b4c419408b080131202f86e62ef35f8551a76ff421d452140cb239dc0b75069cea7504837b9e94f570013043c6efefcddcd47fed9ae83c6ef3ba08013220633333e3275a981b564828f80bb9a2a2165182baa48a0bb355df1489537a958301bf406cb8c52f6c96a5cfae010bf826b4080133206b83371d8d3da7d33631edec7b6d854a141fefd454f2b3df8ac6dbcc551e89440104433ff7399ae61095b14853a3e2c4bf08013420e082bec5430a9498c2dd603b9f94fde304775a4eb25194757de08a50ae4ec52f018d4c7429a7d7e6aaecf9927043ecbd9e080135205515e68f389abc6b447a85be5075435cedc10e861faeb72b7ae93d27220e33ac01c4490ce734ea9f81aecc87edf97622ac080136206071f67ea11124d01c5d7b7a16a29c90708e22c488080429f169bcc4d919d55401304d1ab1053ddde4fe46a74cf1d591a00801372053d0fbd8c0d3b4db075a489b3b11f53af6076661707b613aaba1694c2f9ba2b5013d49582c56624b18d14988ffa32763a608013820f9d0a7fd4ebb5b6eb2d8e50d1583858f6e8cc20d0c002527c5369105611c64150117405ee186cda0aa585a79fb829101a208013920c879d7598c73612484d61445011e4184d708d563bdf832fd0c7ba5e09ffe6a6f019542f6bb02da1a242cdb48e04a05e49e07023130206b40c21b1cb9db4783701716d0e034164d2e13d7ba5ea5ca6846aeb06c89b70501f646945f405cf01d90b47fc93bd4de900801312046d8f4391c0754552922cdd5a1d067400bcb43f6d98d25ffd3b2887589bb1f34015d41343cb5c8557b2a5809e6f3f80ba708013220f58298efa820b7eb1b3c8969fdd984792bf8b0f0bf2e14b4497212068247174c01474f50771322f1386a0dc9983a98659d08013320eb194565fcd9d095630ebaab11ed81484603409d38ada849b380bd1d1bdf142e016244f614b94d004b7d987ef195370cb108013420f281676872677f324e6ff361387bdcfe20deb76f79cc65b71ee22dc2cf1602a901554e37c226a06995462ff1bd5a59d9b70801352073b86ada57fae62c4a41750ef172b94086976e07ec6487840cb1b22b27adb41a01b74f85206f2e41ef8184064250289281080136205e2600a3e95965bdc4bd3ba6b223a402650496d7d55b0573698606baed9184cf01bc443c501fec6ba0da6bced66d15d68508013720e9d623b2f574002d4bd3b5daee9aa42aede0c9a600817528309799d1652dd5ef01404fd6d9a652afb332e4e1ede850ffb6080138207fb045f0b885de69dac2ec98c582bcba69f2408080a58c44f2c8959ec3468a6d01cc4c66a30166865aafdac7733e44e5b10801392097443759859b6de236e10e5ab518c865c9b1f950647c2cc8a1c57133037dbfc201524e2f5e44d6398e3d1de9ed89abb7a8');
INSERT INTO public.objs VALUES ('\xf1fdba40e577d35085aa394d43669610088bd9944aa4bd1d6a19d9bea7d2bf09', 2, '2026-12-25 20:37:20.222881+00', '\x01020019000973616c657300743230207634861c714f22048e8820ee4307b6b241a7f5b752b8ab528ef05e5766748313016446c02b3dfc5789f794349ee21230b108013120432d4668493749ab77ed0944b61adc9e16d8f9526521793d0fe0e44d41965adf011b48d5c82a7691575c7f41c9dc36188f08013220cc7235e0c758f091d9b91339172495e79a40b9c7a7473cfc047f97f199772cc601804a4eedd6d07b117defcbf1fa7b09be08013320a95f192e576acf20287ea3762743648b4e5211a9f994519bb6e2a8d707a89bb001ef435b44e921600b2afbf1534588a3820801342099f26620d9c9b09c47a20ecec9ba02c25ce094180f5785b67d64725e0cbd329601354e20f3e772234077949cf108bf95b20801352034c5ebd6b70df6be0a562744ff4904fd3788a9b0b6c9ce048ad3a37b6bc1e40d014a44a5b1a0eb4f4e6a58b01bfee45b8608013620c9f1de5bf95ec6b94de6841dd87730b5c2f6da7442c18120caf9a45184eacd8d01ba44f0f8af64975ada8f71366655a9b108013720fe6cb658eaf73928dce630b79348717caa0503e34ccf59b76532efa4401d8ab10171475a5f47e744e4245c721f8d58f98208013820ff6087cf3d5cf1dedfe62124ec8fd4a4d93db9d453b37a687f21136e752bffe6017a4f73205d9eec3033e5fe1605e0ae86080139208aa048dba98b15108aa5f3cddccb6b14b9b14369046404ebf35005e872b38931016b4b927df48f6bcf1acc4b0a43aa779207023330201fcda92a7f892fc4ba92bbccadbf7a3266702dc7521d55458ca84125293109f401fe4528e708f354cc233f89e36c85b987080131200f3270c9d0dc60217c8af2fee38525cad6330f87f00b1c8295583f233a4f8f3b01c349ec91249ab946411357cbced5f6960801322002b80b63bfaf648389037ae2fda1582bd34e68911e58a7c84fd8bd92ef0fb056014b493da60b82941f037afcfc021195ae08013320bad178bc053285f9eee171acf156d347a163699a1b4231667b725d2cbc1ed618012b4906cafb53d96387a0b161c4e5ee95080134201ac73bd8de5ca4016aa7904d8672e0f225b6133bca9de047d3bd8d5e247ee43301fc4c42e7ab55fa87b9c233d7ce0033bb0801352031780b75a04a335436424629c40033b5468654f5a0484f04a7f4f4dfea460884015b48c6ce2ce89371c822d7747431cdb10801362022bee789d5a703a12b97ea85b8afb9841056b1a029dee60ff6c3fe70fdebd8fb013f46e26a6c816b48f4f2233170e6518b080137204fc85d83a8df354ae5d5886fbd574396be72216b233b45d2d080605a07cc685401784ebaacbce07206cb7695e3af08388b0801382049c2a5f7278b02ba0e8a222327f866c31e4ce32181426cef4277acb4be5da178019347499d303a9b261d1647af20b33a8d08013920e77f9a426ba37a61278d4ed31651e1733dd59ea3530aa8151285e5b98865c2e6017443de54fa9b645136b90147cd3c919707023430202afefcc892b655d9a8461315e2c423eb7727aa321bab42ad55e2d5ba5155bad4019c4c429086be7b89b7832e95032ba6910801312025b8f2254fadad480d3a2d1c9bff8bda7924044aeaff29ee7f9c0408d763a2ad01924b9bb788104ac4f9a05556560986aa080132205ffcaa32b6ad64c0034e442e8b5679809292c97a0c00993da9461f789d66d64001464d61e31b93a1cad55b1cdb405b48b308013320c044e5c4dcd91420508c7e29be8ef75f357b6c1b85142049479be88d21784fd601ce4cbae465e07f192616e40737116dbe0801342086c1467eeec79d011f9658600fc900d6775947373bf69f8cf5597bab014b85c901bb4ef4036b99eb7700b8ec3757c1fa8a');
INSERT INTO public.objs VALUES ('\xf281676872677f324e6ff361387bdcfe20deb76f79cc65b71ee22dc2cf1602a9', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2239353639613032362d633233372d346535352d623764392d353935616264663132663436222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7431342f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\xf58298efa820b7eb1b3c8969fdd984792bf8b0f0bf2e14b4497212068247174c', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2233386631323231332d373735302d346634372d396436352d393833613938633930643661222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7431322f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\xf9d0a7fd4ebb5b6eb2d8e50d1583858f6e8cc20d0c002527c5369105611c6415', 2, '2026-12-25 20:37:20.222881+00', '\x0103a4017b2274797065223a22494345424552475f5441424c45222c226964223a2261616130636438362d653135652d343031372d613230312d393138326662373935613538222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f74382f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\xfa86d359607b59b6aa7c2d58536a05731f8af5fe1911269a638dea79e2857a44', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2237373366353939322d303530612d343762302d613735612d346431643035626333373833222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7436342f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\xfbe63b7f0baa80277180da870804d188350ac2e4fd9e73201264babf4fe205e0', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2264316365656437302d623864662d343436392d383435632d373466373666653034613135222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7434392f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\xfe6cb658eaf73928dce630b79348717caa0503e34ccf59b76532efa4401d8ab1', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2265343434653734372d356635612d343737312d383266392d353838643166373235633234222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7432372f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\xff6087cf3d5cf1dedfe62124ec8fd4a4d93db9d453b37a687f21136e752bffe6', 2, '2026-12-25 20:37:20.222881+00', '\x0103a5017b2274797065223a22494345424552475f5441424c45222c226964223a2233306563396535642d323037332d346637612d383661652d653030353136666565353333222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f7432382f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x3dc7dfe584090acdffc1afedf71136c9f9f67bbdbb57cdb2d43ba0b4c6c2924e', 2, '2026-12-25 20:37:20.2823+00', '\x01020005000564656c746120518fbf609342584bdf92fc645fc7d584b3baad185c0f8cc1b40c0ff97fbde978052d460423b66f8d1f452bf4ffb3134d9d000166206c11cbf97d31359a4ab67995698da331ccb82bf741bfe1bd5162fc5fea4195d8048d4421fa7ca3a1235b416670bd825092000573616c657320960981c6f7eed596d7d955fa5cbce09996ef148ca0650233858cb017b5fe426202784675f7fe5f29e6c613fdc00af46db7050400612e6220e0e06bab4a4d6b95c7f4b7f022a8218523871048652126bbf848beb3c2acdac5030644645b62f1065001d28e04a784b1bd060c62657374656c6c756e67656e2044d98a57e80f8de0ef0eb47ca2eb3ab8cf210fe7c3c69b71c0fdd20e34e0a617010047336af9db8737ae9b0a95f36d1b8e');
INSERT INTO public.objs VALUES ('\x44d98a57e80f8de0ef0eb47ca2eb3ab8cf210fe7c3c69b71c0fdd20e34e0a617', 2, '2026-12-25 20:37:20.2823+00', '\x0103a8017b2274797065223a22494345424552475f5441424c45222c226964223a2233373837646266392d366133332d343730302d386531622d366466333935306139626165222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f6f72646572732f322e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a322c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\xabae7b8c0c58bc647a536430697126d7c0ddcc09bc3fbefdb0e24b8b5c1b7661', 2, '2026-12-25 20:37:20.2823+00', '\x0101209914c26f7b8d3212e4ea88fcf2f5ff69a8616a29330e887e121986e22c23324d0000039d8e85d3b4ef9803facff6b20dcdfab158d79ac8d1b4ef9803203dc7dfe584090acdffc1afedf71136c9f9f67bbdbb57cdb2d43ba0b4c6c2924e02001273616c65730062657374656c6c756e67656e2044d98a57e80f8de0ef0eb47ca2eb3ab8cf210fe7c3c69b71c0fdd20e34e0a617010047336af9db8737ae9b0a95f36d1b8e06066f72646572730000000652656e616d6501000180d0f6b20dc892d785010180d0f6b20dc892d78501010000005f1bc9c96bff7842');
INSERT INTO public.objs VALUES ('\x4a166548731eb30f04418f430d3fa3403523574bb3b759ace6474a1d17db921d', 2, '2026-12-25 20:37:20.344162+00', '\x01020103000564656c74612067818d1b2712fdeb77f8d4fa2aef874d2bac5902feaa896e1c6dc93d48b0f3b800000973616c65730074323020f1fdba40e577d35085aa394d43669610088bd9944aa4bd1d6a19d9bea7d2bf090007023435206f216944a82892353f05780b0d55a3a65bcb7bd9611bd6417f0089856fec721100');
INSERT INTO public.objs VALUES ('\x67818d1b2712fdeb77f8d4fa2aef874d2bac5902feaa896e1c6dc93d48b0f3b8', 2, '2026-12-25 20:37:20.344162+00', '\x01020019000564656c746120518fbf609342584bdf92fc645fc7d584b3baad185c0f8cc1b40c0ff97fbde978052d460423b66f8d1f452bf4ffb3134d9d000166206c11cbf97d31359a4ab67995698da331ccb82bf741bfe1bd5162fc5fea4195d8048d4421fa7ca3a1235b416670bd825092000573616c657320960981c6f7eed596d7d955fa5cbce09996ef148ca0650233858cb017b5fe426202784675f7fe5f29e6c613fdc00af46db7050400612e6220e0e06bab4a4d6b95c7f4b7f022a8218523871048652126bbf848beb3c2acdac5030644645b62f1065001d28e04a784b1bd060c62657374656c6c756e67656e2044d98a57e80f8de0ef0eb47ca2eb3ab8cf210fe7c3c69b71c0fdd20e34e0a617010047336af9db8737ae9b0a95f36d1b8e0603743030207f900549bcd382fdc31e5658378def2147b887e098f882c9f7915d9264068ef201374d931921694078a20da1b4c419408b080131202f86e62ef35f8551a76ff421d452140cb239dc0b75069cea7504837b9e94f570013043c6efefcddcd47fed9ae83c6ef3ba08013220633333e3275a981b564828f80bb9a2a2165182baa48a0bb355df1489537a958301bf406cb8c52f6c96a5cfae010bf826b4080133206b83371d8d3da7d33631edec7b6d854a141fefd454f2b3df8ac6dbcc551e89440104433ff7399ae61095b14853a3e2c4bf08013420e082bec5430a9498c2dd603b9f94fde304775a4eb25194757de08a50ae4ec52f018d4c7429a7d7e6aaecf9927043ecbd9e080135205515e68f389abc6b447a85be5075435cedc10e861faeb72b7ae93d27220e33ac01c4490ce734ea9f81aecc87edf97622ac080136206071f67ea11124d01c5d7b7a16a29c90708e22c488080429f169bcc4d919d55401304d1ab1053ddde4fe46a74cf1d591a00801372053d0fbd8c0d3b4db075a489b3b11f53af6076661707b613aaba1694c2f9ba2b5013d49582c56624b18d14988ffa32763a608013820f9d0a7fd4ebb5b6eb2d8e50d1583858f6e8cc20d0c002527c5369105611c64150117405ee186cda0aa585a79fb829101a208013920c879d7598c73612484d61445011e4184d708d563bdf832fd0c7ba5e09ffe6a6f019542f6bb02da1a242cdb48e04a05e49e07023130206b40c21b1cb9db4783701716d0e034164d2e13d7ba5ea5ca6846aeb06c89b70501f646945f405cf01d90b47fc93bd4de900801312046d8f4391c0754552922cdd5a1d067400bcb43f6d98d25ffd3b2887589bb1f34015d41343cb5c8557b2a5809e6f3f80ba708013220f58298efa820b7eb1b3c8969fdd984792bf8b0f0bf2e14b4497212068247174c01474f50771322f1386a0dc9983a98659d08013320eb194565fcd9d095630ebaab11ed81484603409d38ada849b380bd1d1bdf142e016244f614b94d004b7d987ef195370cb108013420f281676872677f324e6ff361387bdcfe20deb76f79cc65b71ee22dc2cf1602a901554e37c226a06995462ff1bd5a59d9b70801352073b86ada57fae62c4a41750ef172b94086976e07ec6487840cb1b22b27adb41a01b74f85206f2e41ef8184064250289281080136205e2600a3e95965bdc4bd3ba6b223a402650496d7d55b0573698606baed9184cf01bc443c501fec6ba0da6bced66d15d68508013720e9d623b2f574002d4bd3b5daee9aa42aede0c9a600817528309799d1652dd5ef01404fd6d9a652afb332e4e1ede850ffb6080138207fb045f0b885de69dac2ec98c582bcba69f2408080a58c44f2c8959ec3468a6d01cc4c66a30166865aafdac7733e44e5b10801392097443759859b6de236e10e5ab518c865c9b1f950647c2cc8a1c57133037dbfc201524e2f5e44d6398e3d1de9ed89abb7a8');
INSERT INTO public.objs VALUES ('\xcf1decd483cc4a556d55bef2124df722a7ec45f9820450132049b92bbf5afb0f', 2, '2026-12-25 20:37:20.344162+00', '\x010120abae7b8c0c58bc647a536430697126d7c0ddcc09bc3fbefdb0e24b8b5c1b7661012089834595d02bf242b600dad5149e69b11a7d63d5481cb2af9e9f08974901945620abae7b8c0c58bc647a536430697126d7c0ddcc09bc3fbefdb0e24b8b5c1b766104f0e088d3b4ef980380d0f6b20d80eb94a201efa281d3b4ef9803204a166548731eb30f04418f430d3fa3403523574bb3b759ace6474a1d17db921d0020e18b45a32a5e22cec72cdaa0a5ff705dcd1a1262a59739ac4d2842588d0dbdc8a2014d6572676564207465616d2f776f726b206174203839383334353935643032626632343262363030646164353134396536396231316137643633643534383163623261663965396630383937343930313934353620696e746f206d61696e206174206162616537623863306335386263363437613533363433303639373132366437633064646363303962633366626566646230653234623862356331623736363101000180d0f6b20d80eb94a2010180d0f6b20d80eb94a201010000003f46a3d275e4ee76');
INSERT INTO public.objs VALUES ('\x9d14ff0f26c22150c301d1ea989461c54e04033d311576a1073f20b5e1655c65', 2, '2026-12-25 20:37:20.404615+00', '\x01020003000573616c657320960981c6f7eed596d7d955fa5cbce09996ef148ca0650233858cb017b5fe426202784675f7fe5f29e6c613fdc00af46db70507006f72646572732051345a6028dd32c76c6b12379181b22d54a8c2d185e520594cd1a2b75e3c5f6d010047336af9db8737ae9b0a95f36d1b8e00017820de496662f64543b1577de9450692857e95f94c4126f233877fae2e167fbaeb5001f548d4b73db69cf7eef6d5f1ef4bb6b5');
INSERT INTO public.objs VALUES ('\xde496662f64543b1577de9450692857e95f94c4126f233877fae2e167fbaeb50', 2, '2026-12-25 20:37:20.404615+00', '\x0103a3017b2274797065223a22494345424552475f5441424c45222c226964223a2266373963623633642d623764342d343866352d623562362d346265666631643566366565222c226d657461646174614c6f636174696f6e223a2273333a2f2f6c616b652f782f312e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\xfa4ad4c471976584f5f4d1b8847f96c9115cd0d2320a602f98508e8bac1f680a', 2, '2026-12-25 20:37:20.404615+00', '\x010120c614e17b2aebcd431f2a2bfff3949d8ac365e88e687e6adf0a73c26e1fe81dad0020c614e17b2aebcd431f2a2bfff3949d8ac365e88e687e6adf0a73c26e1fe81dad02a3c18cd3b4ef980380d0f6b20db8f9bdbf01a3c18cd3b4ef9803209d14ff0f26c22150c301d1ea989461c54e04033d311576a1073f20b5e1655c650100017820de496662f64543b1577de9450692857e95f94c4126f233877fae2e167fbaeb5001f548d4b73db69cf7eef6d5f1ef4bb6b5000744726f7070656401000180d0f6b20db8f9bdbf010180d0f6b20db8f9bdbf0101000000956698c2a4840834');
INSERT INTO public.objs VALUES ('\x12e87acd636a8501d427729c619d69236ce9ebf0bb08228ebe0989531711ec9b', 2, '2026-12-29 06:06:14.392211+00', '\x01020103000564656c74612067818d1b2712fdeb77f8d4fa2aef874d2bac5902feaa896e1c6dc93d48b0f3b800000973616c65730074323020f1fdba40e577d35085aa394d43669610088bd9944aa4bd1d6a19d9bea7d2bf09000702343520ee6cdb8014a5f687ad918fd40bbdeddb022f903f938a36bb9332e79e5898000700');
INSERT INTO public.objs VALUES ('\x841d9f94677c462fff546514180236ea6d764c3771f23f2aaa9527f173411d5a', 2, '2026-12-29 06:06:14.392211+00', '\x0103547b2274797065223a224e414d455350414345222c22656c656d656e7473223a5b2273686f70225d2c226964223a2233343535636131322d316631352d343664612d616631622d393139326133663835643636227d');
INSERT INTO public.objs VALUES ('\xe67af7866cb2c191e38f45837ab26a9f287e4e7da4e10811aa3ad58eee637e11', 2, '2026-12-29 06:06:14.392211+00', '\x010120cf1decd483cc4a556d55bef2124df722a7ec45f9820450132049b92bbf5afb0f0020cf1decd483cc4a556d55bef2124df722a7ec45f9820450132049b92bbf5afb0f058bf1d0b3f9f79803acb79ab30df885d8ae018bf1d0b3f9f798032012e87acd636a8501d427729c619d69236ce9ebf0bb08228ebe0989531711ec9b01000473686f7020841d9f94677c462fff546514180236ea6d764c3771f23f2aaa9527f173411d5a02da46151f12ca5534665df8a392911baf0015437265617465206e616d6573706163652073686f70010001acb79ab30df885d8ae0101acb79ab30df885d8ae0101000000d1174d0e523e8e88');
INSERT INTO public.objs VALUES ('\xee6cdb8014a5f687ad918fd40bbdeddb022f903f938a36bb9332e79e58980007', 2, '2026-12-29 06:06:14.392211+00', '\x0102001a000973616c657300743435209a40bb061977f9d7a40d29ac6e184b1ad91729c6dc062f5ee4833c817547270f01a8405664548ab17310a2d67a5ae5c7a2080136203b32fdd00da2c40da046cfdf553d16e6ca41e3eca875c9d6ed291e99f4acc36d01ac4683656764cb592e2baf50759d209108013720c08726d9e6c8007b7c0876d3bfd561ca97232f35f62dec5c94c4954ef54fbc7e01ca4ab421c106f73c97e5153066fc2398080138205e25657706fb3ee4629a032d07732ca7209a804a337335735539477bc17c714a017347c8821916bcb49ce4acd5ea7c7d8008013920fbe63b7f0baa80277180da870804d188350ac2e4fd9e73201264babf4fe205e0016944dfb870edced1154ae06ff7745c8407023530203c2b6fb7d0cc84a2a888fcde0ea0bf5c6282fcdf481911123c615624b42d2723011b49554895a2ca360397378b3dfdcca908013120e350e27387ecb246a202206f6f04af71bbf779e1e79f8e39c8d38b9ec6357db7012440172a1cd5bcf3fd740fcfe7516d8e08013220480f13194a79c719a135fa7b9be9445f52b36efabb9f99a087dc9f8af4ab06ca014a4aab630f12b4f50f7dbb8cfd3cf58a080133203b0cc5c8a562af85874c30abe543ae1a3c3bdb516b5d2373fe7481c6d973015f0186414820086422e545cd45ba5417f1af080134207fe290b29a5a6f189b6e085b7860cca58deee20fc47b6da3bf13ec17b2ebff2601b942071e7bd3af2168109ef9ce3e1b9108013520573feb34667192b6914d4c662f63f8bdc1c3ae07c0cd1be6cb042d85240faceb012f49ee1312d6c61d8456e414c5fb1aa208013620d9f636696e9eb1559aaa82338194036fbb0133de61b925558dc82a49b685bb52016d42a4caaf061635899401209b8eda9308013720d36a7c0a865ef1e53bc9e7f81473f833e223dafeeb454c168bb9ac105268886801cf4434aa16ba7e79f458413ca35ef494080138204129d5975eed5a3ef01856833af1aba5a7b66a23141be527ed39c8d32f66c17d01424159274e72282f3d61cae57feaabba080139209cd6ff37507b40e00ac99c4d7f086a45bf914fe6b3140669e9fb819420001fa501604c740d35ead156b14271b4db211dbe07023630205e6b063494546b228b34cdcc50a9fd4973f7101df4e1d831a41d1021a2b5316a01a343430dd5d925254840911ceedcffb508013120331655cc1bf62aa9fa651f6144013a8d37e6a894010fc43f16532dc4d9dff88701d949791dbe83133ea5c537db6eb52db5080132201b570c358a2e1d88efec2f6525bf065fe5e8393869b061624f74e9d3c439b99c01af4b152a2a6994825616555994884a9c080133203dd4fb171e7b1b3918540df9d2660d7cedb323b87134760bb321f69a812885f7019e490fe57a0d5e97590d6d432d5eb9a508013420fa86d359607b59b6aa7c2d58536a05731f8af5fe1911269a638dea79e2857a4401b0470a0592593f778337bc051d4d5aa7080135202a90d707680f7ec28bf746bd0dd5b1cdcb2970a5fa9b3aed229b135cbe19dbc301784f1eef1283a90c16ea65efb90c4d8208013620dd6afee19161e5ddc1f98e1b25e951eaf6fb1b8540e37dde167dfe81a9e894b70128458306f22004320086f7aec0481a970801372065cbaa01b81e3ec01a0f3595eb17be8e81f251554c845ed049198a0eb54a9da7012541fe54a31f46a75d94da9f7d15b09d08013820a236d8abcab81cb3d886cdcb08bbbcf283699ff2996fcb866f5b11d2560d4b66014a4b79198e2efec28b69f3f6d157e39c0801392081a4afa13494a08a5a714cc67074981fd9caa5dbc4b551253f912295db86584f01cf42f0c11e7f0a5c6c4d3e108bafde9e0103686f7020841d9f94677c462fff546514180236ea6d764c3771f23f2aaa9527f173411d5a02da46151f12ca5534665df8a392911baf');
INSERT INTO public.objs VALUES ('\x3e9799f62468aae8ddcfcb1d532a391adebf7be7205436527ee05f5628b21e3b', 2, '2026-12-29 06:06:14.907361+00', '\x01039a027b2274797065223a22494345424552475f5441424c45222c226964223a2236643733316233302d623635662d346263622d386536332d653761303434643233386234222c226d657461646174614c6f636174696f6e223a2266696c653a2f2f2f746d702f77617265686f7573652f73686f702f6f72646572735f31313561333764662d646437352d343732632d626637392d3136663139353439313462642f6d657461646174612f30303030302d35376361336661662d376664312d383831652d626164652d3731333732326536313565612e6d657461646174612e6a736f6e222c22736368656d614964223a302c22736e617073686f744964223a2d312c22736f72744f726465724964223a302c22737065634964223a307d');
INSERT INTO public.objs VALUES ('\x96d45e77c28232eb2653d6dae0fd24a91ffcb1c344f3323f2957c89a49184dbb', 2, '2026-12-29 06:06:14.907361+00', '\x0102001b000973616c657300743435209a40bb061977f9d7a40d29ac6e184b1ad91729c6dc062f5ee4833c817547270f01a8405664548ab17310a2d67a5ae5c7a2080136203b32fdd00da2c40da046cfdf553d16e6ca41e3eca875c9d6ed291e99f4acc36d01ac4683656764cb592e2baf50759d209108013720c08726d9e6c8007b7c0876d3bfd561ca97232f35f62dec5c94c4954ef54fbc7e01ca4ab421c106f73c97e5153066fc2398080138205e25657706fb3ee4629a032d07732ca7209a804a337335735539477bc17c714a017347c8821916bcb49ce4acd5ea7c7d8008013920fbe63b7f0baa80277180da870804d188350ac2e4fd9e73201264babf4fe205e0016944dfb870edced1154ae06ff7745c8407023530203c2b6fb7d0cc84a2a888fcde0ea0bf5c6282fcdf481911123c615624b42d2723011b49554895a2ca360397378b3dfdcca908013120e350e27387ecb246a202206f6f04af71bbf779e1e79f8e39c8d38b9ec6357db7012440172a1cd5bcf3fd740fcfe7516d8e08013220480f13194a79c719a135fa7b9be9445f52b36efabb9f99a087dc9f8af4ab06ca014a4aab630f12b4f50f7dbb8cfd3cf58a080133203b0cc5c8a562af85874c30abe543ae1a3c3bdb516b5d2373fe7481c6d973015f0186414820086422e545cd45ba5417f1af080134207fe290b29a5a6f189b6e085b7860cca58deee20fc47b6da3bf13ec17b2ebff2601b942071e7bd3af2168109ef9ce3e1b9108013520573feb34667192b6914d4c662f63f8bdc1c3ae07c0cd1be6cb042d85240faceb012f49ee1312d6c61d8456e414c5fb1aa208013620d9f636696e9eb1559aaa82338194036fbb0133de61b925558dc82a49b685bb52016d42a4caaf061635899401209b8eda9308013720d36a7c0a865ef1e53bc9e7f81473f833e223dafeeb454c168bb9ac105268886801cf4434aa16ba7e79f458413ca35ef494080138204129d5975eed5a3ef01856833af1aba5a7b66a23141be527ed39c8d32f66c17d01424159274e72282f3d61cae57feaabba080139209cd6ff37507b40e00ac99c4d7f086a45bf914fe6b3140669e9fb819420001fa501604c740d35ead156b14271b4db211dbe07023630205e6b063494546b228b34cdcc50a9fd4973f7101df4e1d831a41d1021a2b5316a01a343430dd5d925254840911ceedcffb508013120331655cc1bf62aa9fa651f6144013a8d37e6a894010fc43f16532dc4d9dff88701d949791dbe83133ea5c537db6eb52db5080132201b570c358a2e1d88efec2f6525bf065fe5e8393869b061624f74e9d3c439b99c01af4b152a2a6994825616555994884a9c080133203dd4fb171e7b1b3918540df9d2660d7cedb323b87134760bb321f69a812885f7019e490fe57a0d5e97590d6d432d5eb9a508013420fa86d359607b59b6aa7c2d58536a05731f8af5fe1911269a638dea79e2857a4401b0470a0592593f778337bc051d4d5aa7080135202a90d707680f7ec28bf746bd0dd5b1cdcb2970a5fa9b3aed229b135cbe19dbc301784f1eef1283a90c16ea65efb90c4d8208013620dd6afee19161e5ddc1f98e1b25e951eaf6fb1b8540e37dde167dfe81a9e894b70128458306f22004320086f7aec0481a970801372065cbaa01b81e3ec01a0f3595eb17be8e81f251554c845ed049198a0eb54a9da7012541fe54a31f46a75d94da9f7d15b09d08013820a236d8abcab81cb3d886cdcb08bbbcf283699ff2996fcb866f5b11d2560d4b66014a4b79198e2efec28b69f3f6d157e39c0801392081a4afa13494a08a5a714cc67074981fd9caa5dbc4b551253f912295db86584f01cf42f0c11e7f0a5c6c4d3e108bafde9e0103686f7020841d9f94677c462fff546514180236ea6d764c3771f23f2aaa9527f173411d5a02da46151f12ca5534665df8a392911baf0407006f7264657273203e9799f62468aae8ddcfcb1d532a391adebf7be7205436527ee05f5628b21e3b01cb4b5fb6301b736db438d244a0e7638e');
INSERT INTO public.objs VALUES ('\xae45417c31d03695216d67efd1733b8f3328dbb85f5ac79c27760e2ae896c3e2', 2, '2026-12-29 06:06:14.907361+00', '\x01020103000564656c74612067818d1b2712fdeb77f8d4fa2aef874d2bac5902feaa896e1c6dc93d48b0f3b800000973616c65730074323020f1fdba40e577d35085aa394d43669610088bd9944aa4bd1d6a19d9bea7d2bf0900070234352096d45e77c28232eb2653d6dae0fd24a91ffcb1c344f3323f2957c89a49184dbb00');
INSERT INTO public.objs VALUES ('\xb03774284639f083ca87a919ef9b42d3b1bf9fb51e01ffd2727ebc0bdd01d171', 2, '2026-12-29 06:06:14.907361+00', '\x010120e67af7866cb2c191e38f45837ab26a9f287e4e7da4e10811aa3ad58eee637e110020abae7b8c0c58bc647a536430697126d7c0ddcc09bc3fbefdb0e24b8b5c1b76610681d7f1b3f9f7980380d0f6b20d80eb94a201efa281d3b4ef980320ae45417c31d03695216d67efd1733b8f3328dbb85f5ac79c27760e2ae896c3e201000b73686f70006f7264657273203e9799f62468aae8ddcfcb1d532a391adebf7be7205436527ee05f5628b21e3b01cb4b5fb6301b736db438d244a0e7638e0018437265617465207461626c652073686f702e6f7264657273010001acb79ab30de8a7f4ae0301acb79ab30de8a7f4ae0301000000b59556aa89fb302c');
INSERT INTO public.receipts VALUES ('main', 'first', '\xb83f72a0a0994681c6b3900a788222c939de4858e152f79940c0520657b8381b', '{"targetBranch":{"type":"BRANCH","name":"main","hash":"9914c26f7b8d3212e4ea88fcf2f5ff69a8616a29330e887e121986e22c23324d"},"addedContents":[{"key":{"elements":["sales","a.b"]},"contentId":"5006f162-5b64-4406-bdb1-84a7048ed201"},{"key":{"elements":["f"]},"contentId":"23a1a37c-fa21-448d-9250-82bd7066415b"},{"key":{"elements":["delta"]},"contentId":"1f8d6fb6-2304-462d-9d4d-13b3fff42b45"}]}', '2026-12-25 20:37:20.109569+00');
INSERT INTO public.ref_log VALUES (2, 'v1', NULL, NULL, NULL, 'TAG', '\xc614e17b2aebcd431f2a2bfff3949d8ac365e88e687e6adf0a73c26e1fe81dad', '{"\\xc614e17b2aebcd431f2a2bfff3949d8ac365e88e687e6adf0a73c26e1fe81dad"}', '5d915156-2c48-4d1d-abab-52e561ffbd13', 0, '2026-12-25 20:37:19.442168+00');
INSERT INTO public.ref_log VALUES (3, 'main', 'BRANCH', '\x2e1cfa82b035c26cbbbdae632cea070514eb8b773f616aaeaf668e2f0be8f10d', 1, 'BRANCH', '\xc614e17b2aebcd431f2a2bfff3949d8ac365e88e687e6adf0a73c26e1fe81dad', '{"\\xc614e17b2aebcd431f2a2bfff3949d8ac365e88e687e6adf0a73c26e1fe81dad"}', '5d915156-2c48-4d1d-abab-52e561ffbd13', 1, '2026-12-25 20:37:19.462893+00');
INSERT INTO public.ref_log VALUES (4, 'main', 'BRANCH', '\xc614e17b2aebcd431f2a2bfff3949d8ac365e88e687e6adf0a73c26e1fe81dad', 3, 'BRANCH', '\x9914c26f7b8d3212e4ea88fcf2f5ff69a8616a29330e887e121986e22c23324d', NULL, '4fffcb2e-501f-467e-b3f5-e58935340980', 0, '2026-12-25 20:37:20.109569+00');
INSERT INTO public.ref_log VALUES (5, 'team/work', NULL, NULL, NULL, 'BRANCH', '\x9914c26f7b8d3212e4ea88fcf2f5ff69a8616a29330e887e121986e22c23324d', '{"\\x9914c26f7b8d3212e4ea88fcf2f5ff69a8616a29330e887e121986e22c23324d"}', '4fffcb2e-501f-467e-b3f5-e58935340980', 1, '2026-12-25 20:37:20.163494+00');
INSERT INTO public.ref_log VALUES (6, 'team/work', 'BRANCH', '\x9914c26f7b8d3212e4ea88fcf2f5ff69a8616a29330e887e121986e22c23324d', 5, 'BRANCH', '\x89834595d02bf242b600dad5149e69b11a7d63d5481cb2af9e9f089749019456', NULL, '4fffcb2e-501f-467e-b3f5-e58935340980', 2, '2026-12-25 20:37:20.222881+00');
INSERT INTO public.ref_log VALUES (7, 'main', 'BRANCH', '\x9914c26f7b8d3212e4ea88fcf2f5ff69a8616a29330e887e121986e22c23324d', 4, 'BRANCH', '\xabae7b8c0c58bc647a536430697126d7c0ddcc09bc3fbefdb0e24b8b5c1b7661', NULL, '4fffcb2e-501f-467e-b3f5-e58935340980', 3, '2026-12-25 20:37:20.2823+00');
INSERT INTO public.ref_log VALUES (8, 'main', 'BRANCH', '\xabae7b8c0c58bc647a536430697126d7c0ddcc09bc3fbefdb0e24b8b5c1b7661', 7, 'BRANCH', '\xcf1decd483cc4a556d55bef2124df722a7ec45f9820450132049b92bbf5afb0f', '{"\\x89834595d02bf242b600dad5149e69b11a7d63d5481cb2af9e9f089749019456"}', '4fffcb2e-501f-467e-b3f5-e58935340980', 4, '2026-12-25 20:37:20.344162+00');
INSERT INTO public.ref_log VALUES (9, 'dropped', NULL, NULL, NULL, 'BRANCH', '\xc614e17b2aebcd431f2a2bfff3949d8ac365e88e687e6adf0a73c26e1fe81dad', '{"\\xc614e17b2aebcd431f2a2bfff3949d8ac365e88e687e6adf0a73c26e1fe81dad"}', '4fffcb2e-501f-467e-b3f5-e58935340980', 5, '2026-12-25 20:37:20.386219+00');
INSERT INTO public.ref_log VALUES (10, 'dropped', 'BRANCH', '\xc614e17b2aebcd431f2a2bfff3949d8ac365e88e687e6adf0a73c26e1fe81dad', 9, 'BRANCH', '\xfa4ad4c471976584f5f4d1b8847f96c9115cd0d2320a602f98508e8bac1f680a', NULL, '4fffcb2e-501f-467e-b3f5-e58935340980', 6, '2026-12-25 20:37:20.404615+00');
INSERT INTO public.ref_log VALUES (11, 'dropped', 'BRANCH', '\xfa4ad4c471976584f5f4d1b8847f96c9115cd0d2320a602f98508e8bac1f680a', 10, 'BRANCH', NULL, NULL, '4fffcb2e-501f-467e-b3f5-e58935340980', 7, '2026-12-25 20:37:20.421379+00');
INSERT INTO public.ref_log VALUES (12, 'rest', NULL, NULL, NULL, 'BRANCH', '\xcf1decd483cc4a556d55bef2124df722a7ec45f9820450132049b92bbf5afb0f', '{"\\xcf1decd483cc4a556d55bef2124df722a7ec45f9820450132049b92bbf5afb0f"}', 'b4884a0f-402a-4b58-a7a3-d9cdcd9bd6fc', 0, '2026-12-29 06:06:13.720383+00');
INSERT INTO public.ref_log VALUES (13, 'rest', 'BRANCH', '\xcf1decd483cc4a556d55bef2124df722a7ec45f9820450132049b92bbf5afb0f', 12, 'BRANCH', '\xe67af7866cb2c191e38f45837ab26a9f287e4e7da4e10811aa3ad58eee637e11', NULL, 'b4884a0f-402a-4b58-a7a3-d9cdcd9bd6fc', 1, '2026-12-29 06:06:14.392211+00');
INSERT INTO public.ref_log VALUES (14, 'rest', 'BRANCH', '\xe67af7866cb2c191e38f45837ab26a9f287e4e7da4e10811aa3ad58eee637e11', 13, 'BRANCH', '\xb03774284639f083ca87a919ef9b42d3b1bf9fb51e01ffd2727ebc0bdd01d171', NULL, 'b4884a0f-402a-4b58-a7a3-d9cdcd9bd6fc', 2, '2026-12-29 06:06:14.907361+00');
INSERT INTO public.refcache_schema_history VALUES (1, '1', 'create schema', 'SQL', 'V1__create_schema.sql', -515446748, 'postgres', '2026-12-25 20:37:13.589623', 107, true);
INSERT INTO public.refcache_schema_history VALUES (2, '2', 'count usage', 'SQL', 'V2__count_usage.sql', 1873571882, 'postgres', '2026-12-25 20:37:13.797175', 19, true);
INSERT INTO public.refcache_schema_history VALUES (3, '3', 'maintenance', 'SQL', 'V3__maintenance.sql', -1815139703, 'postgres', '2026-12-25 20:37:13.839556', 34, true);
INSERT INTO public.refcache_schema_history VALUES (4, '4', 'apply once', 'SQL', 'V4__apply_once.sql', 1420904591, 'postgres', '2026-12-29 06:06:07.412638', 127, true);
INSERT INTO public.refcache_schema_history VALUES (5, '5', 'remember lost nodes', 'SQL', 'V5__remember_lost_nodes.sql', 1770739098, 'postgres', '2026-12-29 06:06:07.860485', 77, true);
INSERT INTO public.refcache_schema_history VALUES (6, '6', 'own directories', 'SQL', 'V6__own_directories.sql', -1426036748, 'postgres', '2026-12-29 06:06:08.040721', 35, true);
INSERT INTO public.refs VALUES ('v1', 'TAG', '\xc614e17b2aebcd431f2a2bfff3949d8ac365e88e687e6adf0a73c26e1fe81dad', 2, '2026-12-25 20:37:19.442168+00');
INSERT INTO public.refs VALUES ('team/work', 'BRANCH', '\x89834595d02bf242b600dad5149e69b11a7d63d5481cb2af9e9f089749019456', 6, '2026-12-25 20:37:20.163494+00');
INSERT INTO public.refs VALUES ('main', 'BRANCH', '\xcf1decd483cc4a556d55bef2124df722a7ec45f9820450132049b92bbf5afb0f', 8, '2026-12-25 20:37:13.965248+00');
INSERT INTO public.refs VALUES ('rest', 'BRANCH', '\xb03774284639f083ca87a919ef9b42d3b1bf9fb51e01ffd2727ebc0bdd01d171', 14, '2026-12-29 06:06:13.720383+00');
INSERT INTO public.repository VALUES (true, '52870c60-b953-41f9-af3a-5d6bd35701b5', 'main', '2026-12-25 20:37:13.965248+00', '52bca4f0ce1f4260a7448823a2cf58b9041fa59600ab4ec19cab62781ec5ab80', 2, '4253db73-a5e2-45f3-9559-bf77dc16f088');
INSERT INTO public.repository_config VALUES ('GARBAGE_COLLECTOR', '{"type":"GARBAGE_COLLECTOR","defaultCutoffPolicy":"P30D"}');
INSERT INTO public.table_directories VALUES ('file:///tmp/warehouse/shop/orders_115a37df-dd75-472c-bf79-16f1954914bd/', '6d731b30-b65f-4bcb-8e63-e7a044d238b4', 'shop.orders', true, NULL, '2026-12-29 06:06:14.801721+00');
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743139', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743539', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743135', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743136', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743137', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743138', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743530', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e6f7264657273', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 1, 1, '2026-12-25 20:37:20.263+00', '2026-12-25 20:37:20.284+00', 2, 1, 1);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743535', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743131', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743536', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743132', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743537', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743133', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743538', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743134', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743531', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743532', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e62657374656c6c756e67656e', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 1, NULL, '2026-12-25 20:37:20.284+00', 2, 0, 1);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743533', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743534', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743130', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743236', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743237', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743238', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743239', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x2e73616c65732e612a2e62', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 1, NULL, '2026-12-25 20:37:20.13+00', 2, 0, 1);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743630', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743631', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743636', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743232', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743637', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743233', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('REF', '\x6d61696e', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 10, 3, '2026-12-25 20:37:20.589+00', '2026-12-25 20:37:20.349+00', 2, 9, 3);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743638', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743234', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743639', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743235', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743632', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743633', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743634', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743230', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743635', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743231', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743337', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('REF', '\x7631', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 3, 0, '2026-12-25 20:37:20.571+00', NULL, 2, 3, 0);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743338', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743339', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x78', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 1, NULL, '2026-12-25 20:37:20.407+00', 2, 0, 1);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743333', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743334', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743335', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743336', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743330', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x64656c7461', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 1, NULL, '2026-12-25 20:37:20.13+00', 2, 0, 1);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743331', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x66', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 1, NULL, '2026-12-25 20:37:20.13+00', 2, 0, 1);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743332', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743038', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('REF', '\x7465616d2f776f726b', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 3, 1, '2026-12-25 20:37:20.35+00', '2026-12-25 20:37:20.23+00', 2, 3, 1);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743039', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743438', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743034', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743439', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743035', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743036', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743037', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743434', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743030', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743435', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743031', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('REF', '\x64726f70706564', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 2, 1, '2026-12-25 20:37:20.413+00', '2026-12-25 20:37:20.407+00', 2, 2, 1);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743436', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743032', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743437', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743033', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743430', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743431', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743432', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73616c65732e743433', '1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 0, 2, NULL, '2026-12-25 20:37:20.349+00', 2, 0, 2);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73686f70', '10f93fd1-bfa1-4e5c-8f1e-f5d6c7dff41b', 0, 1, NULL, '2026-12-29 06:06:14.4+00', 2, 0, 1);
INSERT INTO public.usage_counts VALUES ('TABLE', '\x73686f702e6f7264657273', '10f93fd1-bfa1-4e5c-8f1e-f5d6c7dff41b', 0, 1, NULL, '2026-12-29 06:06:14.917+00', 3, 0, 1);
INSERT INTO public.usage_counts VALUES ('REF', '\x72657374', '10f93fd1-bfa1-4e5c-8f1e-f5d6c7dff41b', 3, 2, '2026-12-29 06:06:15.635+00', '2026-12-29 06:06:14.917+00', 3, 3, 1);
INSERT INTO public.usage_counts VALUES ('REF', '\x6d61696e', '10f93fd1-bfa1-4e5c-8f1e-f5d6c7dff41b', 3, 0, '2026-12-29 06:06:15.48+00', NULL, 3, 2, 0);
INSERT INTO public.usage_writers VALUES ('1ab0f8d7-7593-45b8-b4e9-d9271585e1e6', 3, '2026-12-25 20:37:26.742164+00');
INSERT INTO public.usage_writers VALUES ('10f93fd1-bfa1-4e5c-8f1e-f5d6c7dff41b', 4, '2026-12-29 06:06:15.793287+00');
SELECT pg_catalog.setval('public.ref_versions', 14, true);
ALTER TABLE ONLY public.import_intents
    ADD CONSTRAINT import_intents_pkey PRIMARY KEY (source, name);
ALTER TABLE ONLY public.imported_refs
    ADD CONSTRAINT imported_refs_pkey PRIMARY KEY (source, name);
ALTER TABLE ONLY public.members
    ADD CONSTRAINT members_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.node_activity
    ADD CONSTRAINT node_activity_pkey PRIMARY KEY (node);
ALTER TABLE ONLY public.node_heartbeats
    ADD CONSTRAINT node_heartbeats_pkey PRIMARY KEY (node);
ALTER TABLE ONLY public.objs
    ADD CONSTRAINT objs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_pkey PRIMARY KEY (ref_name, key);
ALTER TABLE ONLY public.ref_log
    ADD CONSTRAINT ref_log_pkey PRIMARY KEY (version, name);
ALTER TABLE ONLY public.ref_turns
    ADD CONSTRAINT ref_turns_pkey PRIMARY KEY (name, node);
ALTER TABLE ONLY public.refcache_schema_history
    ADD CONSTRAINT refcache_schema_history_pk PRIMARY KEY (installed_rank);
ALTER TABLE ONLY public.refs
    ADD CONSTRAINT refs_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.repository_config
    ADD CONSTRAINT repository_config_pkey PRIMARY KEY (type);
ALTER TABLE ONLY public.repository
    ADD CONSTRAINT repository_pkey PRIMARY KEY (singleton);
ALTER TABLE ONLY public.table_directories
    ADD CONSTRAINT table_directories_pkey PRIMARY KEY (directory, content_id);
ALTER TABLE ONLY public.usage_counts
    ADD CONSTRAINT usage_counts_pkey PRIMARY KEY (kind, name, writer);
ALTER TABLE ONLY public.usage_writers
    ADD CONSTRAINT usage_writers_pkey PRIMARY KEY (id);
CREATE INDEX receipts_by_age ON public.receipts USING btree (created_at);
CREATE INDEX ref_log_by_name ON public.ref_log USING btree (name, version);
CREATE INDEX refcache_schema_history_s_idx ON public.refcache_schema_history USING btree (success);
CREATE INDEX refs_by_type ON public.refs USING btree (type, name);
CREATE INDEX table_directories_by_content ON public.table_directories USING btree (content_id);
CREATE INDEX table_directories_by_reservation ON public.table_directories USING btree (reservation) WHERE (reservation IS NOT NULL);
CREATE TRIGGER note_heartbeat AFTER INSERT OR UPDATE OF counter ON public.members FOR EACH ROW WHEN ((new.role <> 'TOOL'::text)) EXECUTE FUNCTION public.note_heartbeat();
CREATE TRIGGER note_removal AFTER DELETE ON public.members FOR EACH ROW EXECUTE FUNCTION public.note_removal();
