-- Small values outside the branches, which nodes cache under holds as they do refs.
create table ${schema}.shared_values (
  name text collate "C" primary key,
  value text not null
);

-- A compare-and-set under the same claim as a change of refs. An empty value is no row.
create function ${schema}.change_value(
  writer_id uuid, claimed_fence bigint, acknowledged uuid[], value_name text, expected text, wanted text
) returns text language plpgsql as $$
declare
  writer_row ${schema}.members;
begin
  perform ${schema}.lock_repository(false);
  perform pg_advisory_xact_lock('${schema}.shared_values'::regclass::oid::int, hashtext(value_name));

  select * into writer_row from ${schema}.members where id = writer_id;
  if not found then
    return 'WRITER_GONE';
  elsif writer_row.fence > claimed_fence then
    return 'FENCED';
  elsif exists (select from ${schema}.members where role = 'CACHING' and id <> all (acknowledged)) then
    return 'UNACKNOWLEDGED';
  elsif coalesce((select value from ${schema}.shared_values where name = value_name), '') <> expected then
    return 'OVERTAKEN';
  elsif wanted = '' then
    delete from ${schema}.shared_values where name = value_name;
  else
    insert into ${schema}.shared_values values (value_name, wanted)
    on conflict (name) do update set value = excluded.value;
  end if;
  return 'APPLIED';
end $$;
