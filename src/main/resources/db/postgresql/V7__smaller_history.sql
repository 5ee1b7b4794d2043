-- A line of a transfer is in two indexes, and one of them takes a few bytes for it.

-- A leg names its two lines by their versions, so history needs no index of transfers.
alter table transfer_leg add from_version bigint, add to_version bigint;

-- The concatenation keeps the planner from walking all lines of a busy account.
alter table transfer_leg disable trigger refuse_change;
update transfer_leg l set
  from_version = (select max(h.version) from account_history h
                  where h.transfer_id = l.transfer_id and h.account_id || '' = l.from_account),
  to_version = (select max(h.version) from account_history h
                where h.transfer_id = l.transfer_id and h.account_id || '' = l.to_account);
set constraints all immediate;
alter table transfer_leg enable trigger refuse_change;

-- After a UUID, two bytes fit where four are padded, in the row and in its index. The rewrite
-- also drops the old rows that the update left.
alter table transfer_leg alter leg type smallint;

drop index account_history_by_transfer, account_history_by_time, account_history_by_position;

-- An import or plain SQL may put millions of lines at one position, and a reader must page through them.
create index account_history_by_position on account_history (log_position, account_id, version)
  where transfer_id is null;

-- Transfers come in bounded groups, which a reader can sort. PostgreSQL stores each position once.
create index account_history_of_transfers_by_position on account_history (log_position)
  where transfer_id is not null;

-- No other index can serve this expression. With two columns, the planner may prefer the primary key,
-- and walk all lines of a busy account for each idempotency key.
drop index account_history_by_key;
create index account_history_by_key on account_history ((account_id || ' ' || idempotency_key))
  where idempotency_key is not null;

-- As before, with the newest position from both indexes.
create or replace function current_era() returns bigint
language plpgsql security definer as $$
declare
  cluster text := (select system_identifier from pg_control_system());
  newest bigint := greatest(
    (select max(log_position) from account_history where transfer_id is null),
    (select max(log_position) from account_history where transfer_id is not null));
  latest bigint;
  native boolean;
begin
  select era, origin = concat_ws('/', cluster, tableoid, xmin)
    and (era << 48) + greatest(
      pg_snapshot_xmax(pg_current_snapshot())::text::bigint, pg_current_xact_id()::text::bigint + 1)
    >= greatest(
      newest + 1,
      (select max(flushed_at) + 1 from fleet),
      -- A place begins with one or two snapshots, and a snapshot with the first position after it.
      (select max(nullif(split_part(split_part(place, ' ', n), ',', 1), '')::bigint)
       from log_reader, generate_series(1, 2) n))
  into latest, native
  from log_era order by era desc limit 1;
  if native then
    return latest;
  end if;
  latest := 1 + greatest(latest, newest >> 48, -1);
  insert into log_era (era) values (latest) on conflict do nothing;
  update log_era set origin = concat_ws('/', cluster, tableoid, xmin)
  where era = latest and origin is null;
  return latest;
end $$;

do $$
begin
  execute format('alter function current_era() set search_path = %I, pg_temp', current_schema());
end $$;
