-- A location may hold a quote, which JSON escapes. One with a backslash lies in no warehouse.
create or replace function ${schema}.metadata_location(data bytea) returns bytea language sql immutable as $$
  select case when substring(data from 2 for 1) = '\x03'::bytea then
    decode(substring(replace(encode(data, 'escape'), '\\"', '\042') from '"metadataLocation":"([^"]*)"'), 'escape') end
$$;
