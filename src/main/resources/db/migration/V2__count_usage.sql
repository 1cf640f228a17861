-- A running node. It writes its counts in numbered batches, and begins the next only when the whole
-- of the last has been acknowledged. So every batch below this one is complete.
create table ${schema}.usage_writers (
  id uuid primary key,
  batch bigint not null,
  seen_at timestamptz not null default now()
) with (fillfactor = 20);

-- The usage of a ref or table is the sum of its rows: one for each writer, which no other node
-- updates, and one with the nil writer for all that have gone.
create table ${schema}.usage_counts (
  kind text collate "C" not null check (kind in ('REF', 'TABLE')),
  -- UTF-8. As text, one key that the database's encoding lacks would block a whole batch for ever.
  name bytea not null,
  writer uuid not null,
  reads bigint not null,
  commits bigint not null,
  last_read timestamptz,
  last_commit timestamptz,
  -- The receipt: the latest batch in this row, and how much of that batch the sums hold.
  batch bigint not null default 0,
  batch_reads bigint not null default 0,
  batch_commits bigint not null default 0,
  primary key (kind, name, writer)
) with (fillfactor = 50);

-- Takes any part of a batch, any number of times, from anyone. A batch grows until it is
-- acknowledged, so of the amounts given only what exceeds the receipt is added.
create function ${schema}.add_usage(
  writer_id uuid, batch_number bigint, kinds text[], names bytea[],
  new_reads bigint[], new_commits bigint[], read_millis bigint[], commit_millis bigint[]
) returns void language plpgsql set lock_timeout = '2500ms' as $$
begin
  perform ${schema}.require_durable_commit();
  -- This also locks the row, which orders a repeat behind the attempt that was given up.
  insert into ${schema}.usage_writers as known (id, batch) values (writer_id, batch_number)
  on conflict (id) do update set batch = excluded.batch, seen_at = now()
  where known.batch <= excluded.batch;
  if not found then
    return;
  end if;

  insert into ${schema}.usage_counts as stored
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

-- The rows of many names. A plan made while the table was small would scan it for each of them.
create function ${schema}.usage_rows(kinds text[], names bytea[])
returns setof ${schema}.usage_counts language sql stable set enable_seqscan = off set jit = off as $$
  select stored.* from unnest(kinds, names) as asked (kind, name), lateral (
    select * from ${schema}.usage_counts where kind = asked.kind and name = asked.name offset 0
  ) as stored
$$;

-- Keeps rows from piling up, and tells whether more is left to do. It skips rows that a writer has
-- locked, so it cannot deadlock with one.
create function ${schema}.tidy_usage(
  silence interval, receipt_life interval, deleted_ref_life interval, table_life interval
) returns boolean language plpgsql set jit = off as $$
declare
  nobody constant uuid := '00000000-0000-0000-0000-000000000000';
  most constant int := 20000;
  folded bigint;
  forgotten bigint;
begin
  if not pg_try_advisory_xact_lock('${schema}.usage_counts'::regclass::oid::int, 0) then
    return false;
  end if;

  delete from ${schema}.usage_writers where id in (
    select id from ${schema}.usage_writers where seen_at < now() - receipt_life for update skip locked);

  -- A row of its writer's latest batch stays, because that batch may yet arrive again.
  with moved as (
    delete from ${schema}.usage_counts where ctid = any (array(
      select shard.ctid from ${schema}.usage_counts as shard
      left join ${schema}.usage_writers as known on known.id = shard.writer
      where shard.writer <> nobody
        and (known.id is null or (known.seen_at < now() - silence and shard.batch < known.batch))
      limit most for update of shard skip locked))
    returning *
  ), added as (
    insert into ${schema}.usage_counts as stored (kind, name, writer, reads, commits, last_read, last_commit)
    select kind, name, nobody, sum(reads), sum(commits), max(last_read), max(last_commit)
    from moved group by kind, name
    on conflict (kind, name, writer) do update set
      reads = stored.reads + excluded.reads,
      commits = stored.commits + excluded.commits,
      last_read = greatest(stored.last_read, excluded.last_read),
      last_commit = greatest(stored.last_commit, excluded.last_commit)
  )
  select count(*) into folded from moved;

  delete from ${schema}.usage_counts where ctid = any (array(
    select ctid from ${schema}.usage_counts where (kind, name) in (
      (select kind, name from ${schema}.usage_counts as used
        where kind = 'REF'
          and not exists (select from ${schema}.refs where name = encode(used.name, 'escape'))
          and not exists (
            select from ${schema}.ref_log
            where name = encode(used.name, 'escape') and changed_at > now() - deleted_ref_life)
        limit most)
      union all
      (select kind, name from ${schema}.usage_counts where kind = 'TABLE'
        group by kind, name having max(greatest(last_read, last_commit)) < now() - table_life
        limit most))
    for update skip locked));
  get diagnostics forgotten = row_count;

  return folded >= most or forgotten >= most;
end $$;
