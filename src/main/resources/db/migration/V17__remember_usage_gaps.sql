-- For each cause, the latest moment at which uses of refs may have gone uncounted.
create table ${schema}.usage_gaps (
  cause text primary key,
  until timestamptz not null
);

create function ${schema}.note_usage_gap(gap_cause text, gap_until timestamptz)
returns void language sql set lock_timeout = '2500ms' as $$
  insert into ${schema}.usage_gaps as known values (gap_cause, gap_until)
  on conflict (cause) do update set until = greatest(known.until, excluded.until)
$$;

-- A lost node may return with its counts, so its gap is final only when it is forgotten. A trigger
-- covers nodes of 0.2.0 too.
create function ${schema}.note_lost_counts() returns trigger language plpgsql as $$
begin
  perform ${schema}.note_usage_gap('NODE_LOST', old.lost_at);
  return null;
end $$;

-- A node that leaves in good order is marked as lost and forgotten in one transaction.
create trigger note_lost_counts after delete on ${schema}.node_heartbeats
for each row when (old.lost_at <> now()) execute function ${schema}.note_lost_counts();
