-- Keys and grants are one document among the shared values. Nodes cache only its stamp under holds,
-- so a node without a lease reads a few bytes for each request, however many grants there are.
create function ${schema}.change_document(
  writer_id uuid, claimed_fence bigint, acknowledged uuid[], value_name text, expected text, wanted text,
  document text, hold bigint, change_events bytea
) returns text language plpgsql as $$
declare
  outcome text := ${schema}.change_value(writer_id, claimed_fence, acknowledged, value_name, expected, wanted);
begin
  if outcome = 'APPLIED' then
    insert into ${schema}.shared_values values (value_name || '/document', document)
    on conflict (name) do update set value = excluded.value;
    -- With a type, which release 0.2.0 expects of every row.
    insert into ${schema}.ref_log (version, name, new_type, writer, hold_number, events)
    values (nextval('${schema}.ref_versions'), value_name, 'BRANCH', writer_id, hold, change_events);
  end if;
  return outcome;
end $$;

create table ${schema}.key_uses (
  name text collate "C" primary key,
  used_at timestamptz not null
);

-- Grants let a writer reset and delete only the refs that they created.
create index ref_log_creations on ${schema}.ref_log (name, version) where old_tip is null;
