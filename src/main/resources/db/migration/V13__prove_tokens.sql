-- Goes into the peers' proofs together with a token, and is never sent. So a token that was seen in
-- a call of release 0.2.0 or of the flush route makes nobody a peer, and a proof helps nobody guess one.
alter table ${schema}.repository
  add column peer_key text not null default replace(gen_random_uuid()::text || gen_random_uuid()::text, '-', '');
