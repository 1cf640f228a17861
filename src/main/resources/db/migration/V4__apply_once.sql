-- Both functions keep their arguments and outcomes, so earlier releases go on calling them.

create or replace function ${schema}.change_refs(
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

create or replace function ${schema}.settle_change(
  writer_id uuid, hold bigint, new_fence bigint, first_name text, after_version bigint
) returns bigint language plpgsql set lock_timeout = '2500ms' as $$
begin
  perform ${schema}.lock_repository(true);
  update ${schema}.members set fence = greatest(fence, new_fence) where id = writer_id;
  -- The change may have been cancelled while it waited for a standby. A later write waits for both.
  if not found then
    update ${schema}.repository set epoch = epoch;
  end if;
  return (
    select version from ${schema}.ref_log
    where name = first_name and version > after_version and writer = writer_id and hold_number = hold);
end $$;
