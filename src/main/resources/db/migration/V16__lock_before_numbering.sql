-- Only release 0.1.0 called it.
drop function ${schema}.change_refs;

create or replace function ${schema}.apply_change(
  writer_id uuid, hold bigint, claimed_fence bigint, acknowledged uuid[],
  names text[], expected_versions bigint[], expected_tips bytea[], types text[], tips bytea[],
  object_ids bytea[], object_contents bytea[], adopted_commits bytea[],
  receipt_refs text[], receipt_keys text[], receipt_fingerprints bytea[], receipt_results text[],
  change_events bytea,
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
  -- A ref can return to the expected state, as when it is created and deleted. The writer then
  -- looks again, and finds the receipt.
  if cardinality(receipt_keys) > 0 and exists (
    select from unnest(receipt_refs, receipt_keys) as new (ref_name, key)
    cross join lateral (
      select from ${schema}.receipts where ref_name = new.ref_name and key = new.key limit 1) as found
  ) then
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
    elsif exists (select from ${schema}.expired_commits where id = missing_commit) then
      outcome := 'COMMIT_EXPIRED';
      return;
    end if;
  end loop;

  perform ${schema}.put_objects(object_ids, object_contents);
  -- Before the version is taken: readers of the log cannot go past one that has not ended.
  perform from ${schema}.refs where name = any (names) for update;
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
      (version, name, old_type, old_tip, old_version, new_type, new_tip, adopted, writer, hold_number, events)
    values (
      new_version, names[i], old.type, old.tip, old.version, types[i], tips[i],
      case when i = 1 and cardinality(adopted_commits) > 0 then adopted_commits end, writer_id, hold, change_events);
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
